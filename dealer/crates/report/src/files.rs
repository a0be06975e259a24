//! The files that are derived from the results of a run or a ladder.

use dealer_common::{Monitor, Result, files::write_atomically};
use dealer_results::{
    GameSink, Record, Results, RunConfig,
    stats::{Detail, Summary},
};

use crate::{
    coach::Coach, csv, disagreements, faults::FaultExamples, feedback, html,
    staff_faults::StaffFaults, stale_marks,
};

/// Collects what the reports need while games go by, so that the journal is read only once.
pub struct Reports {
    coach: Coach,
    page: html::Page,
    faults: FaultExamples,
    staff_faults: StaffFaults,
}

impl Reports {
    pub fn new(config: &RunConfig, options: &html::Options) -> Self {
        let (coach, page) = (Coach::new(config), html::Page::new(config, options));
        Self {
            coach,
            page,
            staff_faults: StaffFaults::new(config),
            faults: FaultExamples::default(),
        }
    }

    /// Reads all games, and writes their reports.
    pub fn write_for(
        results: &dyn Results,
        options: &html::Options,
        monitor: &Monitor,
    ) -> Result<Summary> {
        let mut reports = Self::new(results.config(), options);
        let summary = results.read(Detail::Full, &mut reports)?;
        reports.write(results, &summary, monitor)?;
        Ok(summary)
    }

    /// Writes `standings.csv`, `report.html`, and a tournament's `public.html` and feedback files.
    pub fn write(self, results: &dyn Results, summary: &Summary, monitor: &Monitor) -> Result<()> {
        let (dir, config) = (results.dir(), &**results.config());
        let Self { coach, page, staff_faults, faults } = self;
        let standings = csv::standings(config, summary)?;
        stale_marks::check(dir, &standings, monitor)?;
        // Write the grades first, so that they exist even if a later step fails.
        write_atomically(&dir.join("standings.csv"), &standings)?;
        if config.plan.cells.len() > 1 {
            write_atomically(&dir.join("cells.csv"), &csv::cells(config, summary)?)?;
        }
        staff_faults.write(dir, config, monitor)?;
        let reviews = coach.review(results, monitor)?;
        if config.plan.is_tournament() {
            write_atomically(&dir.join("head-to-head.csv"), &csv::head_to_head(config, summary)?)?;

            let mut all = feedback::compose(results, summary, &faults, &reviews)?;
            feedback::add_aliases(dir, &config.plan, &mut all)?;
            feedback::write_all(dir, &config.plan, &all)?;
            let notes = disagreements::notes(summary, |entrant| config.name(entrant));
            notes.iter().for_each(|note| monitor.warn(note));
        }
        let findings = html::Findings { results, summary, reviews: &reviews, monitor };
        page.write(findings, &faults)
    }
}

impl GameSink for Reports {
    fn add(&mut self, record: &Record) {
        self.coach.add(record);
        self.page.offer(record);
        self.faults.offer(record);
        self.staff_faults.offer(record);
    }

    fn clear(&mut self) {
        self.coach.clear();
        self.page.clear();
        self.staff_faults.clear();
        self.faults = FaultExamples::default();
    }
}
