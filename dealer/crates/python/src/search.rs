//! `view.sample_state()` for Python: the Rust SDK's [`dealer_sdk::State`], with the moves of
//! `dealer_sdk.py`.

use std::{
    cell::RefCell,
    str::FromStr,
    sync::{Arc, Mutex, PoisonError},
};

use dealer_protocol::cluedo::Move;
use dealer_sdk::{Name, Position, Rng, clue, cluedo, deduction, three_of_a_crime as crime};
use pyo3::{
    IntoPyObjectExt,
    exceptions::{PyAttributeError, PyValueError},
    prelude::*,
    types::{PyString, PyTuple},
};
use rustc_hash::FxHashMap;

/// The Python value of each move that has been listed, by the move's numbers. Making these values
/// anew for each call of `legal` would take most of a search's time.
type Moves = Arc<Mutex<FxHashMap<Vec<u32>, Py<PyAny>>>>;

type Sampler = Box<dyn Fn(&Rng) -> Option<AnyState>>;

/// What a seat knows at one request.
struct Knowledge {
    lines: Vec<String>,
    sample: Sampler,
    moves: Moves,
}

thread_local! {
    /// A search samples many times at one request, and the deals are counted only for the first.
    static LATEST: RefCell<Option<Knowledge>> = const { RefCell::new(None) };
}

/// A random game that fits `lines`, which are all that one seat has been sent in this game.
#[pyfunction]
pub fn sample_state(lines: Vec<String>, seed: u64) -> PyResult<State> {
    let known = match LATEST.take().filter(|known| known.lines == lines) {
        Some(known) => known,
        None => Knowledge { sample: read(&lines)?, lines, moves: Moves::default() },
    };
    let state =
        (known.sample)(&Rng::new(seed)).map(|game| State { game, moves: known.moves.clone() });
    LATEST.set(Some(known));
    state.ok_or_else(|| {
        PyValueError::new_err(
            "a state can be sampled only while a request is open and some deal fits",
        )
    })
}

fn read(lines: &[String]) -> PyResult<Sampler> {
    let no_start = || PyValueError::new_err("the first message must be game_start");
    let (first, rest) = lines.split_first().ok_or_else(no_start)?;
    macro_rules! sampler {
        ($game:ident, $variant:ident) => {{
            let $game::Message::GameStart(start) = parse(first)? else { return Err(no_start()) };
            let mut view = $game::View::new(start);
            for line in rest {
                view.observe(&parse(line)?);
            }
            Ok(Box::new(move |rng| view.sample_state_with(rng).map(AnyState::$variant)))
        }};
    }
    match parse::<serde_json::Value>(first)?["game"].as_str().ok_or_else(no_start)? {
        dealer_protocol::deduction::NAME => sampler!(deduction, Cards),
        dealer_protocol::clue::NAME => sampler!(clue, Cards),
        dealer_protocol::cluedo::NAME => sampler!(cluedo, Cluedo),
        dealer_protocol::three_of_a_crime::NAME => sampler!(crime, Crime),
        other => Err(PyValueError::new_err(format!(
            "states can be sampled only in the built-in games, and `{other}` is not one"
        ))),
    }
}

fn parse<T: FromStr<Err = serde_json::Error>>(line: &str) -> PyResult<T> {
    line.parse()
        .map_err(|why| PyValueError::new_err(format!("not a message from the dealer: {why}")))
}

#[derive(Clone)]
enum AnyState {
    Cards(deduction::State),
    Cluedo(cluedo::State),
    Crime(crime::State),
}

/// Evaluates `$body` with the state of whichever game it is.
macro_rules! with_state {
    ($any:expr, $state:ident => $body:expr) => {
        match $any {
            AnyState::Cards($state) => $body,
            AnyState::Cluedo($state) => $body,
            AnyState::Crime($state) => $body,
        }
    };
}

/// A game in which every hidden card has been given a place, and in which you move for every seat.
#[pyclass(module = "dealer_bots._native")]
pub struct State {
    game: AnyState,
    moves: Moves,
}

#[pymethods]
impl State {
    /// The seat that must move, or None once the game is over.
    #[getter]
    fn seat(&self) -> Option<usize> {
        with_state!(&self.game, state => state.seat())
    }

    /// Whether the game has ended.
    #[getter]
    fn is_over(&self) -> bool {
        with_state!(&self.game, state => state.is_over())
    }

    /// Each seat's score from 0 to 1.
    #[getter]
    fn scores(&self) -> Vec<f64> {
        with_state!(&self.game, state => state.scores())
    }

    /// The cards that each seat holds in this state.
    #[getter]
    fn hands(&self, py: Python) -> PyResult<Vec<Vec<Py<PyAny>>>> {
        with_state!(&self.game, state => state.hands().iter().map(|hand| values(py, hand)).collect())
    }

    /// The solution of this state.
    #[getter]
    fn solution(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        with_state!(&self.game, state => values(py, &state.solution()))
    }

    /// The cards drawn so far in Three of a Crime.
    #[getter]
    fn clues(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        let AnyState::Crime(state) = &self.game else {
            return Err(PyAttributeError::new_err("only Three of a Crime has clues"));
        };
        let clue =
            |it: &crime::Clue| sdk_value(py, "Clue", (it.suspects.to_python(py)?, it.match_count));
        state.clues().iter().map(clue).collect()
    }

    /// The moves of the seat that must move.
    fn legal(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        // Making a move runs Python code, during which another thread may get here. So the moves
        // are taken out of the lock, and that thread makes its own.
        let shared = || self.moves.lock().unwrap_or_else(PoisonError::into_inner);
        let mut moves = std::mem::take(&mut *shared());
        let mut listed = Vec::new();
        with_state!(&self.game, state => state.for_each_listed(|numbers| {
            listed.push(match moves.get(numbers) {
                Some(value) => Ok(value.clone_ref(py)),
                None => state.position().decode(numbers).to_python(py).inspect(|value| {
                    moves.insert(numbers.to_vec(), value.clone_ref(py));
                }),
            });
        }));
        *shared() = moves;
        listed.into_iter().collect()
    }

    /// Makes a move for that seat. An illegal move raises ValueError, and changes nothing.
    #[pyo3(signature = (chosen, /))]
    fn play(&mut self, chosen: &Bound<PyAny>) -> PyResult<()> {
        let seat = self.seat().ok_or_else(|| PyValueError::new_err("the game is over"))?;
        let played = with_state!(&mut self.game, state => {
            PythonValue::from_python(chosen).and_then(|chosen| state.play(&chosen).ok())
        });
        played.ok_or_else(|| {
            PyValueError::new_err(format!("{chosen:?} is not a legal move for seat {seat} now"))
        })
    }

    /// A state that plays on independently, with the same cards and the same future draws.
    fn copy(&self) -> Self {
        Self { game: self.game.clone(), moves: self.moves.clone() }
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.copy()
    }
}

/// A card or a move, as a bot of `dealer_sdk.py` writes it.
trait PythonValue: Sized {
    fn to_python(&self, py: Python) -> PyResult<Py<PyAny>>;
    fn from_python(value: &Bound<PyAny>) -> Option<Self>;
}

fn values(py: Python, cards: &[impl PythonValue]) -> PyResult<Vec<Py<PyAny>>> {
    cards.iter().map(|card| card.to_python(py)).collect()
}

/// Makes one of the named tuples of `dealer_sdk.py`, since a bot's moves are told apart by class.
fn sdk_value<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl pyo3::call::PyCallArgs<'py>,
) -> PyResult<Py<PyAny>> {
    Ok(py.import("dealer_sdk")?.getattr(class)?.call1(fields)?.unbind())
}

impl PythonValue for Name {
    fn to_python(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.as_str().into_py_any(py)
    }

    fn from_python(value: &Bound<PyAny>) -> Option<Self> {
        value.cast::<PyString>().ok()?.to_cow().ok()?.parse().ok()
    }
}

impl PythonValue for cluedo::Card {
    fn to_python(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.into_py_any(py)
    }

    fn from_python(value: &Bound<PyAny>) -> Option<Self> {
        value.extract().ok()
    }
}

/// Cards are given as a tuple, so that a move can be a key, and are taken from any iterable.
impl<Card: PythonValue> PythonValue for Vec<Card> {
    fn to_python(&self, py: Python) -> PyResult<Py<PyAny>> {
        PyTuple::new(py, values(py, self)?)?.into_py_any(py)
    }

    fn from_python(value: &Bound<PyAny>) -> Option<Self> {
        // No legal move is longer than the deck, and an iterable may be endless.
        let cards = value.try_iter().ok()?.take(dealer_sdk::rules::cluedo::MAX_CARDS + 1);
        cards.map(|card| Card::from_python(&card.ok()?)).collect()
    }
}

impl PythonValue for deduction::Action {
    fn to_python(&self, py: Python) -> PyResult<Py<PyAny>> {
        match self {
            Self::Name(it) => {
                sdk_value(py, "Accusation", (&*it.person, &*it.weapon, &*it.location))
            }
            Self::Show(card) => card.to_python(py),
            _ => Ok(py.None()),
        }
    }

    fn from_python(value: &Bound<PyAny>) -> Option<Self> {
        if value.is_none() {
            return Some(Self::Pass);
        }
        Name::from_python(value).map(Self::Show).or_else(|| {
            Some(Self::Name(<[Name; 3]>::try_from(Vec::from_python(value)?).ok()?.into()))
        })
    }
}

impl PythonValue for cluedo::Action {
    fn to_python(&self, py: Python) -> PyResult<Py<PyAny>> {
        match self {
            Self::Move(Move::Ask { ask, cards, .. }) => {
                sdk_value(py, "Ask", (*ask, cards.to_python(py)?))
            }
            Self::Move(Move::Guess { guess, .. }) => {
                sdk_value(py, "Guess", (guess.to_python(py)?,))
            }
            Self::Show(card) => card.to_python(py),
            _ => Ok(py.None()),
        }
    }

    fn from_python(value: &Bound<PyAny>) -> Option<Self> {
        if value.is_none() {
            return Some(Self::Pass);
        }
        let Ok(cards) = value.getattr("cards") else {
            // A forced guess may be its bare cards.
            let guess = || Vec::from_python(value).map(|cards| Self::Move(Move::guess(cards)));
            return cluedo::Card::from_python(value).map(Self::Show).or_else(guess);
        };
        let cards = Vec::from_python(&cards)?;
        Some(Self::Move(match value.getattr("seat") {
            Ok(seat) => Move::ask(seat.extract().ok()?, cards),
            Err(_) => Move::guess(cards),
        }))
    }
}
