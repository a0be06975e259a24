//! The shapes that every game's messages share.

/// Declares wire structs, each with a `new` that takes its fields in order.
///
/// `new` is stable API, so a field that a struct gains goes under `optional`, and starts as `None`.
macro_rules! wire_structs {
    ($(
        $(#[$meta:meta])*
        pub struct $name:ident $(<$param:ident $(= $default:ty)?>)? {
            $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)*
        }
        $(optional {
            $($(#[$optional_meta:meta])* pub $optional:ident: $optional_type:ty,)*
        })?
    )*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name $(<$param $(= $default)?>)? {
            $($(#[$field_meta])* pub $field: $type,)*
            $($($(#[$optional_meta])* pub $optional: $optional_type,)*)?
        }

        impl $(<$param>)? $name $(<$param>)? {
            /// Takes the fields in the order listed.
            pub fn new($($field: $type),*) -> Self {
                Self { $($field,)* $($($optional: None,)*)? }
            }
        }
    )*};
}

/// Declares requests, each of which also has the time that its seat has left.
macro_rules! requests {
    ($($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* })*) => {
        wire_structs! {$(
            $(#[$meta])*
            pub struct $name { $($fields)* }
            optional {
                /// What is left of your time for this game. It is absent if there is no such limit.
                #[serde(default, skip_serializing_if = "Option::is_none")]
                pub time_left_ms: Option<u32>,
            }
        )*}
    };
}

/// Declares a game's `GameStart`. The shared fields are repeated because `serde(flatten)` buffers
/// its input, which is slow and spoils error messages.
macro_rules! game_start {
    ($($(#[$field_meta:meta])* pub $field:ident: $type:ty,)*) => {
        /// A new game begins.
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub struct GameStart {
            /// The name of the game.
            pub game: String,
            /// The game's number in the run, from 1.
            pub number: u32,
            /// Your seat, from 0.
            pub seat: usize,
            /// How many seats there are.
            pub players: usize,
            /// The last round that may be played.
            pub max_rounds: u32,
            /// The time allowed for each reply; null for no limit.
            pub timeout_ms: Option<u32>,
            /// For your own random choices. It tells nothing about the deal.
            pub seed: u32,
            /// The time allowed for all your replies in this game; null for no limit.
            pub game_time_ms: Option<u32>,
            /// What is added to that time after each reply; null if there is no such limit.
            pub increment_ms: Option<u32>,
            /// The seats of each side; null if every seat plays for itself.
            pub sides: Option<Vec<Vec<usize>>>,
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl GameStart {
            /// Joins the fields of every game with this game's own.
            pub fn new(seating: crate::Seating, $($field: $type),*) -> Self {
                Self {
                    game: NAME.to_owned(),
                    number: seating.number,
                    seat: seating.seat,
                    players: seating.players,
                    max_rounds: seating.max_rounds,
                    timeout_ms: seating.timeout_ms,
                    seed: seating.seed,
                    game_time_ms: seating.game_time_ms,
                    increment_ms: seating.increment_ms,
                    sides: None,
                    $($field),*
                }
            }

            /// Says which seats play together.
            #[must_use]
            pub fn with_sides(self, sides: Option<Vec<Vec<usize>>>) -> Self {
                Self { sides, ..self }
            }
        }
    };
}

/// Declares a game's `Message`. A request names the body of its reply after `->`.
macro_rules! messages {
    ($($(#[$meta:meta])* $tag:literal => $variant:ident($body:ty) $(-> $reply:ty)?,)*) => {
        /// Anything that the dealer sends in this game.
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
        #[serde(tag = "type")]
        #[non_exhaustive]
        // Boxing the large variants would cost an allocation for each message.
        #[allow(clippy::large_enum_variant)]
        pub enum Message {
            $($(#[$meta])* #[serde(rename = $tag)] $variant($body),)*
            /// A notice from a later version, to be ignored.
            #[serde(rename = "unknown")]
            Unknown,
        }

        impl crate::tagged::Tagged for Message {
            fn from_fields<'de, D: serde::Deserializer<'de>>(
                tag: &str,
                fields: D,
            ) -> Result<Self, D::Error> {
                use serde::Deserialize;
                match tag {
                    $($tag => <$body>::deserialize(fields).map(Self::$variant),)*
                    _ => serde::de::IgnoredAny::deserialize(fields).map(|_| Self::Unknown),
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for Message {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                crate::tagged::deserialize(input)
            }
        }

        /// Reads one line of JSON.
        impl std::str::FromStr for Message {
            type Err = serde_json::Error;

            fn from_str(line: &str) -> serde_json::Result<Self> {
                serde_json::from_str(line)
            }
        }

        #[cfg(feature = "schemars")]
        impl Message {
            /// The JSON Schema of this game's messages. The reply to a request of type `T` is
            /// under `$defs/T_reply`.
            pub fn schema() -> serde_json::Value {
                let mut schema = crate::schema::Builder::new();
                $(
                    schema.message::<$body>($tag);
                    $(schema.reply::<$reply>($tag);)?
                )*
                schema.finish(NAME)
            }
        }
    };
}
