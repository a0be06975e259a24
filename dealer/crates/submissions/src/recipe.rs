//! How a submission is built and run.

use crate::{error::Result, launch::Launch, tree::Tree};

#[derive(Debug)]
pub struct Recipe {
    pub summary: String,
    pub build: Option<Build>,
    /// If the build decides the program's name, `words` holds only the arguments.
    pub launch: Launch,
}

#[derive(Debug)]
pub enum Build {
    /// A compiler and its arguments.
    Compile(Vec<String>),
    /// The `build` of a `bot.toml`, which may call cargo.
    Shell {
        line: String,
        rust: Option<CargoProject>,
    },
    Make,
    Cargo(CargoProject),
}

#[derive(Debug)]
pub struct CargoProject {
    /// The folder of its manifest.
    pub folder: String,
    /// The bot's executable, if `default-run` or `--bin` names one.
    pub binary: Option<String>,
    /// Whether it uses any crate that is not in the submission.
    pub needs_sdk: bool,
}

impl Recipe {
    pub fn new(summary: String, build: Option<Build>, words: Vec<String>) -> Self {
        Self { summary, build, launch: Launch { words, ..Launch::default() } }
    }

    pub fn within(mut self, folder: &str) -> Self {
        self.launch.folder = folder.to_owned();
        self
    }

    /// The program that builds it.
    pub fn tool(&self) -> Option<&str> {
        Some(match self.build.as_ref()? {
            Build::Compile(words) => &words[0],
            Build::Shell { .. } => "sh",
            Build::Make => "make",
            Build::Cargo(_) => "cargo",
        })
    }

    pub fn uses_rust(&self) -> bool {
        matches!(self.build, Some(Build::Shell { rust: Some(_), .. }))
            || matches!(self.tool(), Some("cargo" | "rustc"))
    }

    /// Adds the launch file to the built tree. `made` is the program's path, if that was only known
    /// after the build.
    pub fn finish(&self, mut built: Tree, made: Option<String>) -> Result<Tree> {
        let mut launch = self.launch.clone();
        let up = "../".repeat(launch.folder.split('/').filter(|part| !part.is_empty()).count());
        launch.words.splice(..0, made.map(|path| format!("./{up}{path}")));
        launch.save(&mut built)?;
        Ok(built)
    }
}
