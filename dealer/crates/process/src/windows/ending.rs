//! Exit codes, and Windows' crash codes in words.

use std::fmt;

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// Windows ended it, with this `NTSTATUS`.
    Killed(i32),
}

const CONTROL_C: u32 = 0xC000_013A;
const BAD_ACCESS: &str = "look for a bad memory access, or too much memory in use";
const BAD_LIBRARY: &str =
    "put the DLLs that it was built with beside it or on PATH, or link it with -static";

/// Each code, what it means, and what to do about it.
const CRASHES: &[(u32, &str, &str)] = &[
    (0x8000_0003, "a breakpoint or a failed check", "look for a failed assertion"),
    (0xC000_0005, "access violation", "look for a null pointer, or an index out of range"),
    (0xC000_0017, "out of memory", "use less memory"),
    (0xC000_001D, "illegal instruction", "look for a missing `return`, and build it for this CPU"),
    (0xC000_007B, "a DLL is for another kind of CPU", BAD_LIBRARY),
    (0xC000_008C, "index out of range", BAD_ACCESS),
    (0xC000_008E, "division by zero", "check each divisor"),
    (0xC000_0094, "integer division by zero", "check each divisor, those of `%` too"),
    (0xC000_0095, "integer overflow", "look for a division of the lowest integer by -1"),
    (0xC000_00FD, "stack overflow", "look for endless recursion, or a large local array"),
    (0xC000_0135, "a DLL that it needs is missing", BAD_LIBRARY),
    (0xC000_0139, "a DLL is of the wrong version", BAD_LIBRARY),
    (CONTROL_C, "Ctrl-C or Ctrl-Break", "do not send Ctrl-C to the bot"),
    (0xC000_0142, "a DLL failed to start", BAD_LIBRARY),
    (0xC000_0374, "heap corruption", "look for a write past the end of an array, or a second free"),
    (
        0xC000_0409,
        "abort, or a stack buffer overrun",
        "look for a failed assertion or an exception",
    ),
    (0xE043_4352, "an uncaught .NET exception", "catch the exception, or fix its cause"),
    (0xE06D_7363, "an uncaught C++ exception", "catch the exception, or fix its cause"),
];

fn crash(code: i32) -> Option<&'static (u32, &'static str, &'static str)> {
    CRASHES.iter().find(|(known, ..)| *known == code.cast_unsigned())
}

impl Ending {
    pub(super) fn of(code: i32) -> Self {
        // Errors of the system start with 0xC0. A program's own `exit(-1)` does not.
        let is_crash = code.cast_unsigned() >> 24 == 0xC0 || crash(code).is_some();
        if is_crash { Self::Killed(code) } else { Self::Exited(code) }
    }

    /// Whether the process was ended by a key that also stops the dealer.
    pub fn is_shutdown(self) -> bool {
        self == Self::Killed(CONTROL_C.cast_signed())
    }

    /// What the author of a program that was killed should do.
    pub fn advice(self) -> &'static str {
        let (Self::Exited(code) | Self::Killed(code)) = self;
        crash(code).map_or(BAD_ACCESS, |(.., advice)| advice)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Exited(status) => write!(formatter, "exited with status {status}"),
            Self::Killed(code) => {
                write!(formatter, "crashed with code {code:#010X}")?;
                crash(code).map_or(Ok(()), |(_, meaning, _)| write!(formatter, " ({meaning})"))
            }
        }
    }
}
