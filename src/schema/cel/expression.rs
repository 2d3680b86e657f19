//! One compiled expression of a CRD, which reads `self` and `oldSelf`.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use kube_cel::cel::Value;

use super::budget::CostBudget;
use super::halt::{Evaluated, Halt, Unknown};
use super::interpreter::Interpreter;
use super::program::{Program, StaticType};

pub(super) type Compilation = Result<Arc<Expression>, CelFailure>;

/// CRDs repeat a rule wherever they repeat its type, and parsing is slow.
static SHARED: LazyLock<Mutex<HashMap<String, Compilation>>> = LazyLock::new(Mutex::default);

/// Why an expression has no result. The text shows no value.
#[derive(Clone)]
pub enum CelFailure {
    /// It fails on the API server too.
    Error(String),
    /// It may well have a result on the API server.
    Unsupported(String),
}

impl From<Halt> for CelFailure {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Error { reason, .. } => Self::Error(reason.into()),
            Halt::Unknown(unknown) => Self::Unsupported(unknown.reason.to_string()),
            Halt::OverBudget => Halt::Unknown(Unknown::over_budget()).into(),
        }
    }
}

pub struct Expression {
    program: Program,
    /// The fields of `self` and `oldSelf` that are read by name.
    fields: BTreeSet<String>,
    /// `self` or `oldSelf` is also used in another way.
    reads_whole_value: bool,
}

impl Expression {
    pub(super) fn compile(source: &str) -> Compilation {
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        shared.entry(source.into()).or_insert_with(|| Self::parse(source).map(Arc::new)).clone()
    }

    fn parse(source: &str) -> Result<Self, CelFailure> {
        let program = Program::parse_schema_rule(source).map_err(|halt| match halt {
            Halt::Error { message, .. } => CelFailure::Error(message),
            other => other.into(),
        })?;
        let reads = || program.reads.iter().filter(|path| matches!(path[0].as_str(), "self" | "oldSelf"));
        let fields = reads().filter_map(|path| path.get(1).cloned()).collect();
        let reads_whole_value = reads().any(|path| path.len() == 1);
        Ok(Self { program, fields, reads_whole_value })
    }

    pub fn static_type(&self) -> Option<StaticType> {
        self.program.static_type(&[])
    }

    pub fn is_transition_rule(&self) -> bool {
        self.program.reads.iter().any(|path| path[0] == "oldSelf")
    }

    /// The fields of `self` and `oldSelf` that it reads by name.
    pub fn named_fields(&self) -> &BTreeSet<String> {
        &self.fields
    }

    pub fn reads_field(&self, name: &str) -> bool {
        self.reads_whole_value || self.fields.contains(name)
    }

    pub fn holds(&self, new: Value, old: Option<Value>, budget: &mut CostBudget) -> Result<bool, CelFailure> {
        match self.run(new, old, budget)? {
            Value::Bool(holds) => Ok(holds),
            _ => Err(CelFailure::Unsupported("its result is not a boolean".into())),
        }
    }

    pub fn text(&self, new: Value, old: Option<Value>, budget: &mut CostBudget) -> Option<String> {
        match self.run(new, old, budget) {
            Ok(Value::String(text)) => Some(text.trim().into()),
            _ => None,
        }
    }

    fn run(&self, new: Value, old: Option<Value>, budget: &mut CostBudget) -> Evaluated {
        let inputs = Vec::from_iter([("self", new)].into_iter().chain(old.map(|old| ("oldSelf", old))));
        Interpreter::new(&inputs, budget).run(&self.program)
    }
}
