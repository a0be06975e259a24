//! A reply's body that is sent while it is being written.

use std::{
    convert::Infallible,
    pin::Pin,
    task::{Context, Poll},
};

use http_body_util::{Channel, channel::Sender};
use hyper::body::{Body, Bytes, Frame};

/// It owns its writer, so the writer stops as soon as the client leaves. A task of its own would
/// run on until its next piece.
pub struct Stream {
    /// `None` once it has finished.
    writer: Option<Pin<Box<dyn Future<Output = ()> + Send>>>,
    pieces: Channel<Bytes>,
}

impl Stream {
    pub fn new<F>(write: impl FnOnce(Sender<Bytes>) -> F) -> Self
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let (sender, pieces) = Channel::new(1);
        Self { writer: Some(Box::pin(write(sender))), pieces }
    }
}

impl Body for Stream {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.writer.take_if(|writer| writer.as_mut().poll(context).is_ready());
        Pin::new(&mut self.pieces).poll_frame(context)
    }
}

#[cfg(test)]
mod tests {
    use std::{future, sync::Arc, task::Waker};

    use super::*;

    fn next(stream: &mut Stream) -> Poll<Option<Bytes>> {
        let frame = Pin::new(stream).poll_frame(&mut Context::from_waker(Waker::noop()));
        frame.map(|frame| frame.map(|frame| frame.unwrap().into_data().unwrap()))
    }

    #[test]
    fn every_piece_comes_before_the_end() {
        let mut stream = Stream::new(async |mut sender| {
            for piece in ["one", "two"] {
                sender.send_data(piece.into()).await.unwrap();
            }
        });
        let expected = [Some("one".into()), Some("two".into()), None].map(Poll::Ready);
        assert_eq!([(); 3].map(|()| next(&mut stream)), expected);
    }

    #[test]
    fn a_silent_writer_ends_with_its_stream() {
        let held = Arc::new(());
        let witness = Arc::downgrade(&held);
        let mut stream = Stream::new(async move |sender| {
            let _held = (held, sender);
            future::pending().await
        });
        assert_eq!((next(&mut stream), witness.strong_count()), (Poll::Pending, 1));
        drop(stream);
        assert_eq!(witness.strong_count(), 0);
    }
}
