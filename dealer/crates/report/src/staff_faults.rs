//! Every fault of a run's staff bots. Each one costs the students at its table a game, which is left out.

use std::{collections::BTreeMap, fs, path::Path};

use dealer_common::{
    Monitor, Result, csv,
    files::write_atomically,
    text::{count, list},
};
use dealer_games::fault::Kind;
use dealer_results::{
    Cell, Record, RunConfig,
    stats::{describe_faults, measuring_staff},
};

const FILE: &str = "staff-faults.csv";

struct StaffFault {
    game: u32,
    staff: usize,
    student: usize,
    kind: Kind,
    detail: String,
}

pub struct StaffFaults {
    /// See [`measuring_staff`].
    is_staff: Vec<bool>,
    cells: Vec<Cell>,
    faults: Vec<StaffFault>,
}

impl StaffFaults {
    pub fn new(config: &RunConfig) -> Self {
        Self {
            is_staff: measuring_staff(&config.plan),
            cells: config.plan.cells.clone(),
            faults: Vec::new(),
        }
    }

    pub fn offer(&mut self, record: &Record) {
        if self.is_staff.is_empty() || record.faults.is_empty() {
            return;
        }
        let record = self.cells[record.cell].by_side(record);
        for one in record.faults.iter().filter(|one| self.is_staff[record.seats[one.seat]]) {
            let students = record.seats.iter().filter(|&&entrant| !self.is_staff[entrant]);
            self.faults.extend(students.map(|&student| StaffFault {
                game: record.number,
                staff: record.seats[one.seat],
                student,
                kind: one.fault.kind,
                detail: one.fault.detail.clone(),
            }));
        }
    }

    pub fn clear(&mut self) {
        self.faults.clear();
    }

    /// Lists them in a file, and warns of them.
    pub fn write(mut self, dir: &Path, config: &RunConfig, monitor: &Monitor) -> Result<()> {
        let path = dir.join(FILE);
        if self.faults.is_empty() {
            if !self.is_staff.is_empty() {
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
        let consequence = match config.plan.design.gauntlet_staff() {
            0 => "",
            _ => ", and a student who has no other game against the same opponents gets no result",
        };
        self.faults.dedup_by_key(|one| (one.game, one.staff));
        monitor.warn(&format!(
            "staff bots had {}; those games are left out{consequence}:{}\n  {FILE} lists them. Fix {}, then run `dealer resume --replay-changed`",
            count(self.faults.len(), "fault"),
            lines.collect::<String>(),
            list(names.into_iter().map(|staff| config.name(staff))),
        ));
        Ok(())
    }
}
