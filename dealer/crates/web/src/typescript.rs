//! Reads from a handler's signature which fields it takes and what it returns, so that the page's
//! requests can be checked against them.

use axum::{
    Json,
    body::Body,
    extract::{Path, State},
    http::HeaderMap,
    response::Response,
};
use axum_extra::extract::CookieJar;
use dealer_report::html::Declarations;
use ts_rs::TS;

use crate::{
    cache::CachedJson,
    refusal::Refusal,
    request::{Fields, QueryFields},
    user::{Organiser, SignedIn, SignedInStudent, Uploader, User},
};

/// An argument or the reply of a handler.
pub trait Typed {
    /// Its type in the page's script, or `None` if the script neither sends nor reads it as data.
    fn typescript(_: &mut Declarations) -> Option<String> {
        None
    }
}

impl<T: TS + 'static> Typed for Fields<T> {
    fn typescript(declarations: &mut Declarations) -> Option<String> {
        Some(declarations.add::<T>())
    }
}

impl<T: TS + 'static> Typed for QueryFields<T> {
    fn typescript(declarations: &mut Declarations) -> Option<String> {
        Some(declarations.add::<T>())
    }
}

impl<T: TS + 'static> Typed for Json<T> {
    fn typescript(declarations: &mut Declarations) -> Option<String> {
        Some(declarations.add::<T>())
    }
}

impl<T: TS + 'static> Typed for CachedJson<T> {
    fn typescript(declarations: &mut Declarations) -> Option<String> {
        Some(declarations.add::<T>())
    }
}

impl<T: Typed> Typed for Result<T, Refusal> {
    fn typescript(declarations: &mut Declarations) -> Option<String> {
        T::typescript(declarations)
    }
}

impl<T> Typed for State<T> {}
impl<T> Typed for Path<T> {}
impl Typed for Body {}
impl Typed for HeaderMap {}
impl Typed for User {}
impl Typed for SignedIn {}
impl Typed for SignedInStudent {}
impl Typed for Uploader {}
impl Typed for Organiser {}
impl Typed for String {}
impl Typed for (CookieJar, String) {}
impl Typed for Response {}

/// A handler whose arguments are the tuple `Arguments`.
pub trait TypedHandler<Arguments> {
    fn typescript(declarations: &mut Declarations) -> String;
}

macro_rules! typed_handler {
    ($($argument:ident),*) => {
        impl<F, R, $($argument: Typed),*> TypedHandler<($($argument,)*)> for F
        where
            F: Fn($($argument),*) -> R,
            R: Future<Output: Typed>,
        {
            fn typescript(declarations: &mut Declarations) -> String {
                let fields = None$(.or($argument::typescript(declarations)))*;
                let fields = fields.unwrap_or("Record<string, never>".to_owned());
                let reply = R::Output::typescript(declarations).unwrap_or("string".to_owned());
                format!("{{ fields: {fields}; reply: {reply} }}")
            }
        }
    };
}

typed_handler!();
typed_handler!(A);
typed_handler!(A, B);
typed_handler!(A, B, C);
typed_handler!(A, B, C, D);
typed_handler!(A, B, C, D, E);
