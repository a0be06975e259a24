//! Every fault of a gauntlet's staff bots. Each one costs a student a game, which is left out.

use std::{collections::BTreeMap, fs, path::Path};

use dealer_common::{
    Monitor, Result, csv,
    files::write_atomically,
    text::{count, list},
};
use dealer_games::fault::Kind;
use dealer_results::{Record, RunConfig, stats::describe_faults};

const FILE: &str = "staff-faults.csv";

struct StaffFault {
    game: u32,
    staff: usize,
    student: usize,
    kind: Kind,
    detail: String,
}

pub struct StaffFaults {
    /// How many of the entrants are a gauntlet's staff.
    staff: usize,
    faults: Vec<StaffFault>,
}

impl StaffFaults {
    pub fn new(config: &RunConfig) -> Self {
        Self { staff: config.plan.design.gauntlet_staff(), faults: Vec::new() }
    }

    pub fn offer(&mut self, record: &Record) {
        for one in record.faults.iter().filter(|one| record.seats[one.seat] < self.staff) {
            self.faults.push(StaffFault {
                game: record.number,
                staff: record.seats[one.seat],
                student: record.seats.iter().copied().max().unwrap_or_default(),
                kind: one.fault.kind,
                detail: one.fault.detail.clone(),
            });
        }
    }

    pub fn clear(&mut self) {
        self.faults.clear();
    }

    /// Lists them in a file, and warns of them.
    pub fn write(mut self, dir: &Path, config: &RunConfig, monitor: &Monitor) -> Result<()> {
        let path = dir.join(FILE);
        if self.faults.is_empty() {
            if self.staff > 0 {
                // There is a file only if the staff bots had faults before they were replaced.
                let _ = fs::remove_file(path);
            }
            return Ok(());
        }
        self.faults.sort_by_key(|one| (one.game, one.staff));
        let mut rows =
            vec![["game", "student", "staff", "kind", "detail"].map(str::to_owned).to_vec()];
        let mut totals: BTreeMap<(usize, usize), BTreeMap<Kind, u64>> = BTreeMap::new();
        for StaffFault { game, staff, student, kind, detail } in &self.faults {
            *totals.entry((*student, *staff)).or_default().entry(*kind).or_default() += 1;
            let cells = [config.name(*student), config.name(*staff), &kind.to_string(), detail];
            rows.push(
                [game.to_string()].into_iter().chain(cells.map(csv::escape_formula)).collect(),
            );
        }
        write_atomically(&path, &csv::encode(rows)?)?;

        let lines = totals.iter().map(|(&(student, staff), kinds)| {
            let (staff, student) = (config.name(staff), config.name(student));
            format!("\n  {staff} against {student}: {}", describe_faults(kinds))
        });
        let mut names: Vec<usize> = self.faults.iter().map(|one| one.staff).collect();
        names.sort_unstable();
        names.dedup();
        monitor.warn(&format!(
            "staff bots had {}; those games are left out, and a student who has no other game against \
             the same opponents gets no result:{}\n  {FILE} lists them. Fix {}, then run `dealer resume --replay-changed`",
            count(self.faults.len(), "fault"),
            lines.collect::<String>(),
            list(names.into_iter().map(|staff| config.name(staff))),
        ));
        Ok(())
    }
}
