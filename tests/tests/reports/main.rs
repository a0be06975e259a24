//! What is made of games once they are played.

mod browser;
mod coach;
mod grades;
mod marks;
mod report;
mod report_browser;
mod report_links;
mod run_folder;
mod site;
mod statistics;
