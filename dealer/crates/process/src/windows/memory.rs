//! Ends a job that passes its memory limit.
//!
//! Windows only refuses the allocation and posts a message, so the dealer reads those messages. It
//! also measures the job, since Wine accepts the limit without enforcing it.

#![allow(unsafe_code)]

use std::{
    io,
    os::windows::io::{AsRawHandle, OwnedHandle},
    ptr::null_mut,
    sync::Mutex,
};

use dealer_common::lock;
use windows_sys::Win32::{
    Foundation::INVALID_HANDLE_VALUE,
    System::{
        IO::{CreateIoCompletionPort, GetQueuedCompletionStatus},
        ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS},
        SystemServices::JOB_OBJECT_MSG_JOB_MEMORY_LIMIT,
        Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION},
    },
};

use super::{Group, Pid, check, own};
use crate::{poller::Polled, quota::Breach};

pub struct MemoryWatch {
    group: Group,
    limit: u64,
    /// Where the job posts its messages.
    port: OwnedHandle,
    is_breached: Mutex<bool>,
}

pub fn new_port() -> io::Result<OwnedHandle> {
    // SAFETY: these arguments ask for a new port, which is tied to no file.
    unsafe { own(CreateIoCompletionPort(INVALID_HANDLE_VALUE, null_mut(), 0, 0)) }
}

impl MemoryWatch {
    pub fn new(group: Group, limit: u64, port: OwnedHandle) -> Self {
        Self { group, limit, port, is_breached: Mutex::new(false) }
    }

    pub fn breach(&self) -> Option<Breach> {
        // A bot may crash on the refused allocation before the poller has looked.
        self.inspect();
        lock(&self.is_breached).then_some(Breach::Memory(self.limit))
    }

    fn next_message(&self) -> Option<u32> {
        let (port, mut message, mut key, mut detail) =
            (self.port.as_raw_handle(), 0, 0, null_mut());
        // SAFETY: the pointers are to locals, and with a timeout of zero the call does not wait.
        let found =
            unsafe { GetQueuedCompletionStatus(port, &mut message, &mut key, &mut detail, 0) };
        (found != 0).then_some(message)
    }
}

impl Polled for MemoryWatch {
    fn inspect(&self) {
        let mut is_breached = lock(&self.is_breached);
        let was_refused = std::iter::from_fn(|| self.next_message())
            .any(|it| it == JOB_OBJECT_MSG_JOB_MEMORY_LIMIT);
        let used: u64 = self.group.members().into_iter().flat_map(allocated).sum();
        if was_refused || used > self.limit {
            *is_breached = true;
            self.group.kill();
        }
    }
}

/// The private memory that a process has allocated.
fn allocated(process: Pid) -> io::Result<u64> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is new, and `counters` can be written for `size` bytes.
    unsafe {
        let process = own(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, process))?;
        check(K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size))?;
    }
    Ok(counters.PagefileUsage as u64)
}
