//! Compiles a table of system calls to a seccomp program.
//!
//! The seccompiler crate is not used, because it allows only one verdict per filter and cannot hand
//! a call to the dealer.

use std::{
    io,
    os::fd::{FromRawFd, OwnedFd},
};

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, sock_filter};

/// `AUDIT_ARCH_*`: 64 bits, little-endian, and the machine's number in ELF.
const ARCHITECTURE: u32 = 0xC000_0000 | if cfg!(target_arch = "x86_64") { 62 } else { 183 };
// These are the offsets of the fields of `seccomp_data`.
const NUMBER_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;
const ARGUMENTS_AT: u32 = 16;

#[derive(Clone, Copy)]
pub enum Verdict {
    Allow,
    /// Fail with this `errno`.
    Deny(i32),
    /// Ask the supervisor.
    Supervise,
}

/// Holds if the bits `mask` of an argument equal `value`. Only its low 32 bits are seen.
#[derive(Clone, Copy)]
pub struct Test {
    pub argument: u32,
    pub mask: u32,
    pub value: u32,
}

/// The verdict for one system call. The first case whose test holds decides it.
pub struct Rule {
    pub call: libc::c_long,
    pub cases: Vec<(Test, Verdict)>,
    pub otherwise: Verdict,
}

pub struct Filter(Vec<sock_filter>);

impl Filter {
    /// Compiles the rules. A call without a rule, or from another ABI (i386, x32), fails with
    /// `ENOSYS` as on an old kernel, so that runtimes fall back on older calls.
    pub fn new(rules: impl IntoIterator<Item = Rule>) -> Self {
        let unknown = give(Verdict::Deny(libc::ENOSYS));
        let native = sock_filter { jt: 1, ..skip_unless(ARCHITECTURE, 0) };
        let mut program = vec![load(ARCHITECTURE_AT), native, unknown, load(NUMBER_AT)];
        for Rule { call, cases, otherwise } in rules {
            let mut body = Vec::new();
            for (Test { argument, mask, value }, verdict) in cases {
                body.push(load(ARGUMENTS_AT + 8 * argument));
                body.push(instruction(BPF_ALU | BPF_AND, mask));
                body.extend([skip_unless(value, 1), give(verdict)]);
            }
            body.push(give(otherwise));
            let length = body.len().try_into().expect("a rule has only a few cases");
            program.push(skip_unless(call as u32, length));
            program.append(&mut body);
        }
        program.push(unknown);
        Self(program)
    }

    pub fn allowing_all() -> Self {
        Self(vec![give(Verdict::Allow)])
    }

    /// Applies the filter to this thread, without allocating. If `supervised`, returns the
    /// listener. Otherwise the calls that need the supervisor fail.
    #[allow(unsafe_code)]
    pub fn install(&self, supervised: bool) -> io::Result<Option<OwnedFd>> {
        let program =
            libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_ptr().cast_mut() };
        let flags = if supervised { libc::SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
        // SAFETY: the kernel only reads `program`, which points at `len` instructions.
        let result = unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &raw const program,
            )
        };
        if result < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: with that flag the result is a new descriptor, which nothing else owns.
        Ok(supervised.then(|| unsafe { OwnedFd::from_raw_fd(result as i32) }))
    }
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn skip_unless(value: u32, instructions: u8) -> sock_filter {
    sock_filter { jf: instructions, ..instruction(BPF_JMP | BPF_JEQ, value) }
}

fn give(verdict: Verdict) -> sock_filter {
    let action = match verdict {
        Verdict::Allow => libc::SECCOMP_RET_ALLOW,
        Verdict::Deny(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Verdict::Supervise => libc::SECCOMP_RET_USER_NOTIF,
    };
    instruction(BPF_RET, action)
}
