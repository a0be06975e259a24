//! Confinement without privileges or namespaces.
//!
//! Landlock decides which files a program opens ([`files`]) and seccomp which system calls it makes
//! ([`policy`]). The dealer judges the few calls that neither can ([`supervisor`]), and measures
//! what the program uses ([`meter`]). No process can leave its process group, so that is the unit
//! which is measured and ended. Without Landlock, root can keep programs apart as [`users`].

mod cgroup;
mod entry;
mod files;
mod filter;
mod kernel;
mod meter;
mod policy;
mod python;
mod report;
mod runtimes;
mod supervisor;
mod users;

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
    report::Report, supervisor::Supervisor, users::User,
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
    /// `None` without Landlock.
    files: Option<Files>,
    filter: Option<Arc<Filter>>,
    python_modules: Arc<Scratch>,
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
    python_modules: Arc<Scratch>,
    user: Option<User>,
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
    /// This is declared last, so that the id is free again only once the user's files are gone.
    _user: Option<User>,
}

impl Sandbox {
    pub fn open(
        services: &Services,
        monitor: &Monitor,
        workdir: &Path,
        memory: u64,
        allow_read: &[PathBuf],
        secrets: &[&Path],
        may_switch_users: bool,
    ) -> Result<Self, Unavailable> {
        let kernel = Kernel::probe(monitor, may_switch_users)?;
        let no_scratch = |cause| Unavailable::NoScratch { parent: env::temp_dir(), cause };
        let scratch = services.scratch_root().map_err(no_scratch)?;
        let python_modules = Arc::new(python::write_module(services).map_err(no_scratch)?);
        let allow_read = [allow_read, &[python_modules.path().to_owned()]].concat();
        let secrets = secrets.iter().copied().chain([scratch.as_path()]);
        Ok(Self {
            files: kernel.abi().map(|abi| Files::new(abi, workdir, &allow_read, secrets)),
            filter: kernel.filters.then(|| Arc::new(policy::filter(&kernel))),
            python_modules,
            bot: Quota::of_bot(memory),
            build: Quota::of_build(memory),
            kernel,
        })
    }

    pub fn survey(&self) -> Vec<Protection> {
        self.kernel.protections(self.bot)
    }

    pub fn grants_reading(&self) -> bool {
        self.files.is_some()
    }

    /// Without Landlock, makes a user for a program that has a folder of its own, as every submission
    /// and every build has. Any other program is a command of the organiser's that runs where it
    /// lies, among files that only root may read, so it stays root.
    fn user_for(
        &self,
        services: &Services,
        program: &Program,
        writable: &[PathBuf],
    ) -> io::Result<Option<User>> {
        let is_build = !program.writable.is_empty();
        if self.files.is_some() || !(is_build || program.own_folder.is_some()) {
            return Ok(None);
        }
        let (user, scratch_root) = (User::take()?, services.scratch_root()?);
        writable.iter().try_for_each(|folder| user.give(folder, &scratch_root))?;
        if is_build {
            program.readable.iter().try_for_each(|path| users::require_reachable(path))?;
        }
        Ok(Some(user))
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
        let rules = self.files.as_ref().map(|files| files.ruleset(workdir, program, &writable));
        let (ruleset, pinned) = rules.transpose()?.unzip();
        let user = self.user_for(services, program, &writable)?;
        let own_folder = program.own_folder.clone().unwrap_or_default();
        let entry = Entry {
            cgroup: cgroup.as_ref().map(Cgroup::procs_file).transpose()?,
            largest_file: quota.disk + own_folder.bytes,
            user: user.as_ref().map(User::id),
            ruleset,
            filter: self.filter.clone(),
            supervised: self.kernel.supervises,
            report: childs_end,
        };
        entry.arrange(command);
        set_variables(command, scratch.path(), quota);
        let (pinned, python_modules) = (pinned.unwrap_or_default(), self.python_modules.clone());
        Ok(Prepared {
            report,
            quota,
            writable,
            own_folder,
            pinned,
            cgroup,
            scratch,
            python_modules,
            user,
        })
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
    /// Completes the command, once the program's own variables have been set.
    pub fn finish(&self, command: &mut Command) {
        python::extend_search_path(command, self.python_modules.path());
    }

    /// Explains a failure to start, separating the sandbox's errors from the program's own.
    pub fn explain(&self, error: io::Error) -> io::Error {
        if matches!(Report::receive(&self.report), Some(Report::Failed)) {
            set_up_failed(error)
        } else if error.kind() == io::ErrorKind::PermissionDenied && self.user.is_some() {
            set_up_failed(io::Error::new(error.kind(), "only root may run its compiler or runtime"))
        } else if error.kind() == io::ErrorKind::PermissionDenied {
            let advice = "in the sandbox, a program outside the bot's folder may need --allow-read";
            io::Error::new(error.kind(), format!("{error}; {advice}"))
        } else {
            error
        }
    }

    /// Starts to supervise and measure the program, which is running as the leader of `group`.
    pub fn watch(self, services: &Services, group: &Group) -> io::Result<Confinement> {
        let Self { report, quota, writable, own_folder, pinned, cgroup, scratch, user, .. } = self;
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
            _user: user,
        })
    }
}

impl Confinement {
    pub fn breach(&self) -> Option<Breach> {
        self.meter.breach()
    }
}
