//! Confinement without privileges or namespaces.
//!
//! Landlock decides which files a program opens ([`files`]) and seccomp which system calls it makes
//! ([`policy`]). The dealer judges the few calls that neither can ([`supervisor`]), and measures
//! what the program uses ([`meter`]). No process can leave its process group, so that is the unit
//! which is measured and ended.

mod cgroup;
mod entry;
mod files;
mod filter;
mod kernel;
mod meter;
mod policy;
mod report;
mod runtimes;
mod supervisor;

use std::{
    env,
    fs::File,
    io,
    os::{fd::OwnedFd, unix::net::UnixDatagram},
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use bytesize::MIB;
use dealer_common::Monitor;

use self::{
    cgroup::Cgroup, entry::Entry, files::Files, filter::Filter, kernel::Kernel, meter::Meter,
    report::Report, supervisor::Supervisor,
};
use super::protection::{Protection, Unavailable, set_up_failed};
use crate::{
    program::{OwnFolder, Program},
    quota::{Breach, Quota},
    unix::{background::Drain, group::Group, scratch::Scratch, services::Services},
};

/// The variables that choose a runtime. No others are passed on.
const INHERITED: &[&str] = &[
    "PATH",
    "TZ",
    "LD_LIBRARY_PATH",
    "PYTHONHASHSEED",
    "PYENV_ROOT",
    "PYENV_VERSION",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "JAVA_HOME",
    "RUSTUP_TOOLCHAIN",
];

pub struct Sandbox {
    kernel: Kernel,
    files: Files,
    filter: Arc<Filter>,
    bot: Quota,
    build: Quota,
}

/// The sandbox of a program that is about to start.
pub struct Prepared {
    /// The socket on which the child reports that it is confined.
    report: UnixDatagram,
    quota: Quota,
    /// The scratch folder, and a bot's private copy or the folders that a build may change.
    writable: Vec<PathBuf>,
    own_folder: OwnFolder,
    pinned: Vec<OwnedFd>,
    cgroup: Option<Cgroup>,
    scratch: Scratch,
}

/// The sandbox of a running program.
pub struct Confinement {
    meter: Arc<Meter>,
    _supervisor: Option<Drain>,
    /// Landlock's rule for the program's folder in /proc refers to an inode that lasts only while
    /// the folder is open.
    _own_proc: Option<File>,
    /// These are kept open for the same reason, on file systems where that is true of every file.
    _pinned: Vec<OwnedFd>,
    _scratch: Scratch,
}

impl Sandbox {
    pub fn open(
        services: &Services,
        monitor: &Monitor,
        workdir: &Path,
        memory: u64,
        allow_read: &[PathBuf],
        secrets: &[&Path],
    ) -> Result<Self, Unavailable> {
        let kernel = Kernel::probe(monitor)?;
        let scratch = services
            .scratch_root()
            .map_err(|cause| Unavailable::NoScratch { parent: env::temp_dir(), cause })?;
        let secrets = secrets.iter().copied().chain([scratch.as_path()]);
        Ok(Self {
            files: Files::new(kernel.abi(), workdir, allow_read, secrets),
            filter: Arc::new(policy::filter(kernel.scopes_signals())),
            bot: Quota::of_bot(memory),
            build: Quota::of_build(memory),
            kernel,
        })
    }

    pub fn survey(&self) -> Vec<Protection> {
        self.kernel.protections(self.bot)
    }

    pub fn prepare(
        &self,
        services: &Services,
        workdir: &Path,
        program: &Program,
        command: &mut Command,
    ) -> io::Result<Prepared> {
        let quota = if program.writable.is_empty() { self.bot } else { self.build };
        let scratch = services.scratch()?;
        let mut writable = vec![scratch.path().to_owned()];
        for folder in program.writable.iter().chain(program.own_folder.iter().map(|it| &it.path)) {
            writable.push(folder.canonicalize()?);
        }
        let cgroup = self.kernel.cgroups.map(|parent| Cgroup::new(parent, quota)).transpose()?;
        let (report, childs_end) = report::channel()?;
        let (ruleset, pinned) = self.files.ruleset(workdir, program, &writable)?;
        let own_folder = program.own_folder.clone().unwrap_or_default();
        let entry = Entry {
            cgroup: cgroup.as_ref().map(Cgroup::procs_file).transpose()?,
            largest_file: quota.disk + own_folder.bytes,
            ruleset,
            filter: self.filter.clone(),
            supervised: self.kernel.supervises,
            report: childs_end,
        };
        entry.arrange(command);
        set_variables(command, scratch.path(), quota);
        Ok(Prepared { report, quota, writable, own_folder, pinned, cgroup, scratch })
    }
}

fn set_variables(command: &mut Command, scratch: &Path, quota: Quota) {
    command.env_clear().env("HOME", scratch).env("TMPDIR", scratch);
    command.envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
    command.envs(runtimes::homes());
    // Java and Node size their heaps by the host's memory, so uncollected garbage could pass the
    // limit. `-Xmx` is the only option for this that every JDK has. Java also ignores HOME and
    // TMPDIR.
    let (folder, heap) = (scratch.display(), (quota.memory / MIB * 7 / 10).max(16));
    let java = format!("-Xmx{heap}m -XX:-UsePerfData \"-Djava.io.tmpdir={folder}\"");
    command.env("JAVA_TOOL_OPTIONS", java);
    command.env("NODE_OPTIONS", format!("--max-old-space-size={heap}"));
}

impl Prepared {
    /// Explains a failure to start, separating the sandbox's errors from the program's own.
    pub fn explain(&self, error: io::Error) -> io::Error {
        if matches!(Report::receive(&self.report), Some(Report::Failed)) {
            set_up_failed(error)
        } else if error.kind() == io::ErrorKind::PermissionDenied {
            let advice = "in the sandbox, a program outside the bot's folder may need --allow-read";
            io::Error::new(error.kind(), format!("{error}; {advice}"))
        } else {
            error
        }
    }

    /// Starts to supervise and measure the program, which is running as the leader of `group`.
    pub fn watch(self, services: &Services, group: &Group) -> io::Result<Confinement> {
        let Self { report, quota, writable, own_folder, pinned, cgroup, scratch } = self;
        let Some(Report::Confined(listener)) = Report::receive(&report) else {
            return Err(set_up_failed(io::Error::other(
                "the child did not confirm that it is confined",
            )));
        };
        let supervisor =
            Supervisor { group: group.id(), writable: writable.clone(), largest_file: quota.disk };
        let serve = |listener| {
            services.background.drain(listener, move |listener| supervisor.serve(listener))
        };
        let meter = Arc::new(Meter::new(group.clone(), quota, writable, own_folder, cgroup));
        services.poller.add(&meter)?;
        Ok(Confinement {
            meter,
            _supervisor: listener.map(serve).transpose().map_err(set_up_failed)?,
            _own_proc: File::open(format!("/proc/{}", group.id())).ok(),
            _pinned: pinned,
            _scratch: scratch,
        })
    }
}

impl Confinement {
    pub fn breach(&self) -> Option<Breach> {
        self.meter.breach()
    }
}
