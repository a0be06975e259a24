//! How a child tells the dealer whether it is confined, and hands over its seccomp listener.

use std::{
    io,
    mem::offset_of,
    os::{
        fd::{AsRawFd, FromRawFd, OwnedFd},
        unix::net::UnixDatagram,
    },
};

pub enum Report {
    Failed,
    /// It carries the seccomp listener, if calls are supervised.
    Confined(Option<OwnedFd>),
}

/// A control message that carries one descriptor.
#[repr(C)]
struct FdMessage {
    header: libc::cmsghdr,
    file: libc::c_int,
}

/// The dealer's end and the child's. Neither blocks.
pub fn channel() -> io::Result<(UnixDatagram, UnixDatagram)> {
    let (dealers, childs) = UnixDatagram::pair()?;
    dealers.set_nonblocking(true)?;
    childs.set_nonblocking(true)?;
    Ok((dealers, childs))
}

#[allow(unsafe_code)]
impl Report {
    /// Sends the report. It does not allocate, so it is safe between `fork` and `exec`.
    pub fn send(self, socket: &UnixDatagram) -> io::Result<()> {
        let mut fd_message = FdMessage::empty();
        let mut confined = u8::from(matches!(self, Self::Confined(_)));
        let fd_message = if let Self::Confined(Some(listener)) = &self {
            fd_message.header.cmsg_len =
                (offset_of!(FdMessage, file) + size_of::<libc::c_int>()) as _;
            fd_message.header.cmsg_level = libc::SOL_SOCKET;
            fd_message.header.cmsg_type = libc::SCM_RIGHTS;
            fd_message.file = listener.as_raw_fd();
            Some(&mut fd_message)
        } else {
            None
        };
        // SAFETY: `transfer` passes a valid message.
        let send = |message: &mut _| unsafe { libc::sendmsg(socket.as_raw_fd(), message, 0) };
        transfer(&mut confined, fd_message, send).map(drop)
    }

    /// Returns the last report, since the child may have taken several tries to start.
    pub fn receive(socket: &UnixDatagram) -> Option<Self> {
        // SAFETY: `transfer` passes a valid message.
        let receive = |message: &mut _| unsafe {
            libc::recvmsg(socket.as_raw_fd(), message, libc::MSG_CMSG_CLOEXEC)
        };
        let next = || {
            let (mut confined, mut fd_message) = (0, FdMessage::empty());
            let flags = transfer(&mut confined, Some(&mut fd_message), receive).ok()?;
            let has_file = fd_message.header.cmsg_type == libc::SCM_RIGHTS;
            // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
            let listener = has_file.then(|| unsafe { OwnedFd::from_raw_fd(fd_message.file) });
            let whole = flags & libc::MSG_CTRUNC == 0;
            Some(if confined == 1 && whole { Self::Confined(listener) } else { Self::Failed })
        };
        std::iter::from_fn(next).last()
    }
}

impl FdMessage {
    #[allow(unsafe_code)]
    fn empty() -> Self {
        // SAFETY: it holds only integers.
        unsafe { std::mem::zeroed() }
    }
}

/// Calls `call` with a one-byte message that may carry a descriptor, and returns the message's
/// flags.
#[allow(unsafe_code)]
fn transfer(
    byte: &mut u8,
    fd_message: Option<&mut FdMessage>,
    call: impl FnOnce(&mut libc::msghdr) -> isize,
) -> io::Result<libc::c_int> {
    let mut data = libc::iovec { iov_base: std::ptr::from_mut(byte).cast(), iov_len: 1 };
    // SAFETY: all zeroes is an empty message.
    let mut message: libc::msghdr = unsafe { std::mem::zeroed() };
    (message.msg_iov, message.msg_iovlen) = (&raw mut data, 1);
    if let Some(fd_message) = fd_message {
        message.msg_control = std::ptr::from_mut(fd_message).cast();
        message.msg_controllen = size_of::<FdMessage>() as _;
    }
    if call(&mut message) < 0 { Err(io::Error::last_os_error()) } else { Ok(message.msg_flags) }
}
