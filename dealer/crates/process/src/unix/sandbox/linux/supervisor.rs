//! Judges the system calls that are harmless only if aimed at the program's own processes or files.
//!
//! A process id is passed in a register, which cannot change after the check, so the kernel can go
//! on with the call. A path is in memory, which another thread could change after the check. So the
//! dealer opens the file, checks where it is, and makes the change itself.

use std::{
    ffi::OsStr,
    fs::{self, File, Permissions},
    io,
    os::{
        fd::{AsRawFd, BorrowedFd, OwnedFd},
        unix::{
            ffi::OsStrExt,
            fs::{FileExt, PermissionsExt},
        },
    },
    path::{Path, PathBuf},
};

use libc::{c_long, seccomp_notif, seccomp_notif_resp};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{AtFlags, CWD, Mode, OFlags, Timestamps, open, utimensat},
    io::Errno,
    process::Pid,
};

use crate::unix::system::group_of;

pub const FILE_CHANGES: &[c_long] = &[
    libc::SYS_truncate,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

pub struct Supervisor {
    pub group: Pid,
    pub writable: Vec<PathBuf>,
    pub largest_file: u64,
}

enum Answer {
    Proceed,
    Done,
}

/// A file as a system call names it: a descriptor or `AT_FDCWD`, and the address of a path, which
/// is 0 if there is none.
struct Named {
    base: i32,
    path: u64,
    follow: bool,
}

/// The thread whose system call is waiting for the supervisor's answer.
struct Caller(u32);

impl Supervisor {
    /// Answers one call. The result is like that of a non-blocking read: 0 means that no more calls
    /// can come.
    #[allow(unsafe_code)]
    pub fn serve(&self, listener: BorrowedFd) -> io::Result<usize> {
        // Poll first, since receiving blocks even on a non-blocking descriptor.
        let mut ready = [PollFd::new(&listener, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut ready, Some(&Timespec::default())))?;
        match ready[0].revents() {
            events if events.is_empty() => return Err(io::ErrorKind::WouldBlock.into()),
            PollFlags::HUP => return Ok(0),
            events if !events.contains(PollFlags::IN) => return Ok(1),
            _ => {}
        }
        let listener = listener.as_raw_fd();
        // SAFETY: all zeroes is a valid `seccomp_notif`, and the kernel requires it.
        let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request writes one `seccomp_notif`.
        if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } < 0 {
            // The caller was interrupted or killed.
            return Ok(1);
        }
        let (error, flags) = match self.judge(&call) {
            Ok(Answer::Proceed) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Ok(Answer::Done) => (0, 0),
            Err(error) => (-error.raw_os_error().unwrap_or(libc::EPERM), 0),
        };
        let response = seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: this request reads one `seccomp_notif_resp`. It fails if the caller has gone.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response) };
        Ok(1)
    }

    fn judge(&self, call: &seccomp_notif) -> io::Result<Answer> {
        let (caller, [a, b, c, d, ..]) = (Caller(call.pid), call.data.args);
        let at = |base: u64, path| Named { base: base as i32, path, follow: true };
        let here = libc::AT_FDCWD as u64;
        match c_long::from(call.data.nr) {
            libc::SYS_truncate => self.truncate(&self.own_file(&caller, at(here, a))?, b),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => chmod(&self.own_file(&caller, at(here, a))?, b),
            libc::SYS_fchmod => chmod(&self.own_file(&caller, at(a, 0))?, b),
            libc::SYS_fchmodat => chmod(&self.own_file(&caller, at(a, b))?, c),
            libc::SYS_utimensat => {
                let follow = d as i32 & libc::AT_SYMLINK_NOFOLLOW == 0;
                let file = self.own_file(&caller, Named { follow, ..at(a, b) })?;
                utimensat(CWD, path_to(&file), &caller.times(c)?, AtFlags::empty())?;
                Ok(Answer::Done)
            }
            // A lock on a file that others can open would be a message to them. No confined program
            // can change such a file, so it is safe to report success without taking the lock.
            libc::SYS_flock | libc::SYS_fcntl => match self.own_file(&caller, at(a, 0)) {
                Err(error) if error.raw_os_error() == Some(libc::EPERM) => Ok(Answer::Done),
                _ => Ok(Answer::Proceed),
            },
            libc::SYS_kill if a as i32 == -self.group.as_raw_pid() => Ok(Answer::Proceed),
            libc::SYS_setpriority => self.own_process(b as i32),
            _ => self.own_process(a as i32),
        }
    }

    /// Allows a call only if `target` is in the program's group. 0 means the caller, or its group.
    fn own_process(&self, target: i32) -> io::Result<Answer> {
        if target < 0 {
            return Err(Errno::PERM.into());
        }
        match Pid::from_raw(target) {
            Some(task) if group_of(task)? != self.group.as_raw_pid() => Err(Errno::PERM.into()),
            _ => Ok(Answer::Proceed),
        }
    }

    /// Opens the named file, if it is in a writable folder. The check is on the open file, so the
    /// caller cannot swap the path afterwards.
    fn own_file(&self, caller: &Caller, named: Named) -> io::Result<OwnedFd> {
        let file = caller.open(named)?;
        let place = fs::read_link(path_to(&file))?;
        let is_own = self.writable.iter().any(|folder| place.starts_with(folder));
        if is_own { Ok(file) } else { Err(Errno::PERM.into()) }
    }

    fn truncate(&self, file: &OwnedFd, length: u64) -> io::Result<Answer> {
        if length > self.largest_file {
            return Err(Errno::FBIG.into());
        }
        // Opening a named pipe would block.
        let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        rustix::fs::ftruncate(open(path_to(file), flags, Mode::empty())?, length)?;
        Ok(Answer::Done)
    }
}

/// Changes the mode, but never sets set-user-id, and keeps folders accessible to the dealer.
fn chmod(file: &OwnedFd, mode: u64) -> io::Result<Answer> {
    let path = path_to(file);
    let kept = if path.is_dir() { 0o700 } else { 0 };
    fs::set_permissions(path, Permissions::from_mode(mode as u32 & 0o777 | kept))?;
    Ok(Answer::Done)
}

/// A path to the open file that stays valid even if the file is renamed.
fn path_to(file: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

impl Caller {
    fn proc(&self) -> PathBuf {
        format!("/proc/{}", self.0).into()
    }

    fn memory(&self) -> io::Result<File> {
        File::open(self.proc().join("mem"))
    }

    fn open(&self, Named { base, path, follow }: Named) -> io::Result<OwnedFd> {
        let mut place = self.proc();
        place.push(if base == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{base}") });
        let mut flags = OFlags::PATH | OFlags::CLOEXEC;
        if path != 0 {
            let mut bytes = [0; libc::PATH_MAX as usize];
            let read = self.memory()?.read_at(&mut bytes, path).map_err(|_| Errno::FAULT)?;
            let length = memchr::memchr(0, &bytes[..read]).ok_or(Errno::NAMETOOLONG)?;
            let path = Path::new(OsStr::from_bytes(&bytes[..length]));
            match path.strip_prefix("/proc/self") {
                _ if length == 0 => return Err(Errno::NOENT.into()),
                Ok(rest) => place = self.proc().join(rest),
                Err(_) => place.push(path),
            }
            flags.set(OFlags::NOFOLLOW, !follow);
        }
        Ok(open(place, flags, Mode::empty())?)
    }

    /// Reads the two `timespec`s at `address`. A null address means the current time.
    fn times(&self, address: u64) -> io::Result<Timestamps> {
        let mut words = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW].map(i64::to_ne_bytes);
        if address != 0 {
            let bytes = words.as_flattened_mut();
            self.memory()?.read_exact_at(bytes, address).map_err(|_| Errno::FAULT)?;
        }
        let [a, b, c, d] = words.map(i64::from_ne_bytes);
        let time = |tv_sec, tv_nsec| Timespec { tv_sec, tv_nsec };
        Ok(Timestamps { last_access: time(a, b), last_modification: time(c, d) })
    }
}
