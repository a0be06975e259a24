//! A TCP connection on loopback, for a program that connects to the dealer instead of reading its
//! stdin.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream},
    thread,
    time::Duration,
};

use crate::clock::SLICE;

const BETWEEN_ACCEPTS: Duration = Duration::from_millis(2);

pub enum Socket {
    /// Only the first connection is accepted.
    Listening(Vec<TcpListener>),
    Connected(TcpStream),
}

impl Socket {
    /// Listens on a port that the system picks, and gives that port.
    pub fn listen() -> io::Result<(Self, u16)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let port = listener.local_addr()?.port();
        let mut listeners = vec![listener];
        // Some runtimes take `localhost` to mean IPv6, which a host need not have.
        listeners.extend(TcpListener::bind((Ipv6Addr::LOCALHOST, port)));
        listeners.iter().try_for_each(|listener| listener.set_nonblocking(true))?;
        Ok((Self::Listening(listeners), port))
    }

    pub fn is_connected(&self) -> bool {
        matches!(self, Self::Connected(_))
    }

    /// Writes `message` in one piece. An error is ignored, since the next read reports it.
    pub fn send(&mut self, message: &[u8]) {
        if let Self::Connected(stream) = self {
            let _ = stream.write_all(message);
        }
    }

    /// Waits about as long as `timeout` for a connection, or for bytes to append to `received`.
    /// Returns false once the other side has closed the connection.
    pub fn receive(&mut self, received: &mut Vec<u8>, timeout: Duration) -> io::Result<bool> {
        let stream = match self {
            Self::Connected(stream) => stream,
            Self::Listening(listeners) => {
                match accept(listeners)? {
                    Some(stream) => *self = Self::Connected(stream),
                    None => thread::sleep(timeout.min(BETWEEN_ACCEPTS)),
                }
                return Ok(true);
            }
        };
        let mut buffer = [0; 1024];
        // A timeout of zero is not allowed. Some systems also fail to set a timeout once the other
        // side has closed.
        let read = stream.set_read_timeout(Some(timeout.max(Duration::from_micros(1))));
        Ok(match read.and_then(|()| stream.read(&mut buffer)) {
            Ok(length) => {
                received.extend_from_slice(&buffer[..length]);
                length > 0
            }
            Err(error) => is_transient(&error),
        })
    }
}

fn accept(listeners: &[TcpListener]) -> io::Result<Option<TcpStream>> {
    for listener in listeners {
        match listener.accept() {
            Ok((stream, _)) => {
                stream.set_nonblocking(false)?;
                stream.set_nodelay(true)?;
                stream.set_write_timeout(Some(SLICE))?;
                return Ok(Some(stream));
            }
            Err(error) if is_transient(&error) || error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}
