//! The files that are derived from a run folder's journal.

use std::{path::Path, sync::Arc};

use dealer_common::{Monitor, Result, files::write_atomically};
use dealer_results::{
    GameSink, Journal, Record, RunConfig,
    stats::{Detail, Summary, summarise},
};

use crate::{
    coach::Coach, csv, disagreements, faults::FaultExamples, feedback, html, recordings::Recorder,
    staff_faults::StaffFaults,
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

    /// Reads the run folder `dir`, and writes its reports.
    pub fn write_for(
        dir: &Path,
        config: &Arc<RunConfig>,
        options: &html::Options,
        monitor: &Monitor,
    ) -> Result<Summary> {
        let mut reports = Self::new(config, options);
        let (summary, journal) = summarise(dir, config, monitor, Detail::Full, &mut reports)?;
        reports.write(dir, config, &summary, &journal, monitor)?;
        Ok(summary)
    }

    /// Writes `standings.csv`, `report.html` and a tournament's feedback files.
    pub fn write(
        self,
        dir: &Path,
        config: &RunConfig,
        summary: &Summary,
        journal: &Journal,
        monitor: &Monitor,
    ) -> Result<()> {
        let Self { coach, page, staff_faults, faults } = self;
        // Write the grades first, so that they exist even if a later step fails.
        write_atomically(&dir.join("standings.csv"), &csv::standings(config, summary)?)?;
        if config.plan.cells.len() > 1 {
            write_atomically(&dir.join("cells.csv"), &csv::cells(config, summary)?)?;
        }
        staff_faults.write(dir, config, monitor)?;
        let reviews = coach.review(config, journal, monitor)?;
        if config.plan.is_tournament() {
            write_atomically(&dir.join("head-to-head.csv"), &csv::head_to_head(config, summary)?)?;
            let recorder = Recorder { dir, config, journal };
            feedback::write_all(
                dir,
                &config.plan,
                &feedback::compose(&recorder, summary, &faults, &reviews)?,
            )?;
            let notes = disagreements::notes(summary, |entrant| config.name(entrant));
            notes.iter().for_each(|note| monitor.warn(note));
        }
        let results = html::Results { dir, config, journal, summary, reviews: &reviews, monitor };
        write_atomically(&dir.join(html::FILE), page.render(results, &faults)?.as_bytes())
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
