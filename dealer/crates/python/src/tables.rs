//! The tables behind the training environments. Arrays reach Python as bytes, which numpy views.

use std::collections::HashMap;

use dealer_common::{Result, lock};
use dealer_engine::training::{self, Table};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyByteArray};
use send_wrapper::SendWrapper;

use crate::{
    play::{Raised, people},
    settings::{Settings, to_python},
};

/// The `bots` and `objects` that `play` takes.
type Bots = (Vec<String>, HashMap<String, Py<PyAny>>);
type Bytes<'py> = Bound<'py, PyByteArray>;

/// The built-in bots may not change threads, so neither may this.
#[pyclass(unsendable, module = "dealer_bots._native")]
pub struct Tables(Option<training::Tables>, Raised);

/// Lets Python's other threads run. The work stays on this thread, as the wrapper checks.
fn without_gil<T>(python: Python, work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    let work = SendWrapper::new(work);
    python.detach(|| SendWrapper::new(work.take()())).take().map_err(to_python)
}

impl Tables {
    fn open(&self) -> PyResult<&training::Tables> {
        self.0.as_ref().ok_or_else(|| PyValueError::new_err("this environment is closed"))
    }

    fn change(
        &mut self,
        python: Python,
        work: impl FnOnce(&mut training::Tables) -> Result<()>,
    ) -> PyResult<()> {
        self.open()?;
        let changed = without_gil(python, || self.0.as_mut().map_or(Ok(()), work));
        lock(&self.1).take().map_or(changed, Err)
    }

    fn first(&self) -> PyResult<&Table> {
        Ok(&self.open()?.tables()[0])
    }
}

#[pymethods]
impl Tables {
    /// Without `against`, every seat is the caller's.
    #[new]
    fn new(
        python: Python,
        settings: Settings,
        count: usize,
        seats: Option<usize>,
        against: Option<Bots>,
        notebook: bool,
        keeps_requests: bool,
    ) -> PyResult<Self> {
        let ((against, objects), raised) = (against.unzip(), Raised::default());
        let people = people(objects.unwrap_or_default(), &raised);
        let tables = without_gil(python, || {
            let (runtime, game) = settings.open()?;
            let options =
                training::Options { game, count, seats, against, people, notebook, keeps_requests };
            training::Tables::new(&runtime, options)
        });
        let tables = lock(&raised).take().map_or(tables, Err)?;
        Ok(Self(Some(tables), raised))
    }

    /// The numbers of seats, of entries in an observation, and of actions.
    fn sizes(&self) -> PyResult<(usize, usize, usize)> {
        let tables = self.open()?;
        Ok((tables.seats(), tables.observation_size, tables.actions))
    }

    fn reset(&mut self, python: Python, seed: Option<String>) -> PyResult<()> {
        self.change(python, |tables| tables.reset(seed))
    }

    /// Takes an action at the first table.
    fn step(&mut self, python: Python, action: i64) -> PyResult<()> {
        self.change(python, |tables| tables.step(0, action))
    }

    /// Takes an int64 for each table. A table whose game is over begins the next one instead.
    fn step_all(&mut self, python: Python, actions: &[u8]) -> PyResult<()> {
        let actions: Vec<i64> = bytemuck::pod_collect_to_vec(actions);
        if actions.len() != self.open()?.tables().len() {
            return Err(PyValueError::new_err("give one action for each table"));
        }
        self.change(python, |tables| {
            (0..).zip(actions).try_for_each(|(at, it)| tables.step(at, it))
        })
    }

    /// The observations (float32) and the masks (int8) of all tables, for `seat` or else for the
    /// seat that was asked last.
    fn observe<'py>(
        &self,
        python: Python<'py>,
        seat: Option<usize>,
    ) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
        let tables = self.open()?;
        let count = tables.tables().len();
        let (width, actions) = (4 * tables.observation_size, tables.actions);
        let all = || tables.tables().iter().map(|table| table.arrays(seat.unwrap_or(table.seat)));
        let observations = PyByteArray::new_with(python, count * width, |bytes| {
            for (arrays, row) in all().zip(bytes.chunks_mut(width.max(1))) {
                let mut rest = row;
                for part in arrays.iter().flat_map(|it| it.observation()).map(bytemuck::cast_slice)
                {
                    let Some((start, others)) = rest.split_at_mut_checked(part.len()) else {
                        break;
                    };
                    start.copy_from_slice(part);
                    rest = others;
                }
            }
            Ok(())
        })?;
        let masks = PyByteArray::new_with(python, count * actions, |bytes| {
            for (arrays, row) in all().zip(bytes.chunks_mut(actions)) {
                let mask = arrays.map(|it| it.mask()).filter(|mask| mask.len() == actions);
                mask.into_iter().for_each(|mask| row.copy_from_slice(bytemuck::cast_slice(mask)));
            }
            Ok(())
        })?;
        Ok((observations, masks))
    }

    /// Each table's reward as a float64, which is NaN while its game goes on.
    fn rewards<'py>(&self, python: Python<'py>) -> PyResult<Bytes<'py>> {
        let reward = |table: &Table| table.rewards.get(table.seat).copied().unwrap_or(f64::NAN);
        let rewards: Vec<f64> = self.open()?.tables().iter().map(reward).collect();
        Ok(PyByteArray::new(python, bytemuck::cast_slice(&rewards)))
    }

    /// Of the first table: the game's number, the seat that was asked last, and each seat's reward
    /// once the game is over.
    fn state(&self) -> PyResult<(u32, usize, Vec<f64>)> {
        self.first().map(|table| (table.number, table.seat, table.rewards.clone()))
    }

    /// The latest request of a seat as JSON, if requests are kept and it has had one.
    fn request(&self, table: usize, seat: Option<usize>) -> PyResult<&str> {
        let table = self.open()?.tables().get(table);
        Ok(table.map_or("", |table| table.request(seat.unwrap_or(table.seat))))
    }

    /// Ends the bots' processes and the referee's.
    fn close(&mut self, python: Python) -> PyResult<()> {
        without_gil(python, || {
            self.0 = None;
            Ok(())
        })
    }
}
