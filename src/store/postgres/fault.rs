//! Why a connection or a statement failed, and what follows from that.

use std::error::Error as _;
use std::io;

use tokio_postgres::Error;
use tokio_postgres::error::{Severity, SqlState};

const SILENT: &str = "it does not answer";

#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: String,
    pub code: Option<SqlState>,
    /// The statement may have been carried out all the same.
    pub is_in_doubt: bool,
    /// The fault may pass with no change of ours, as a restart or a failover does.
    pub is_away: bool,
}

impl Fault {
    pub fn lasting(cause: impl Into<String>) -> Fault {
        Fault { cause: cause.into(), code: None, is_in_doubt: false, is_away: false }
    }

    pub fn away(cause: impl Into<String>) -> Fault {
        Fault { is_away: true, ..Fault::lasting(cause) }
    }

    pub fn silence() -> Fault {
        Fault { is_in_doubt: true, ..Fault::away(SILENT) }
    }

    /// One fault for several tries, any of which would have done.
    pub fn of_all(faults: Vec<Fault>) -> Fault {
        let mut causes: Vec<&str> = faults.iter().map(|fault| fault.cause.as_str()).collect();
        causes.dedup();
        let is_away = faults.iter().any(|fault| fault.is_away);
        Fault { is_away, ..Fault::lasting(causes.join("; ")) }
    }

    pub fn unsent(self) -> Fault {
        Fault { is_in_doubt: false, ..self }
    }

    /// Gives the usual cause of a wait, for a statement that does nothing but commit.
    pub fn of_commit(mut self) -> Fault {
        if self.code == Some(SqlState::LOCK_NOT_AVAILABLE) || self.cause == SILENT {
            self.cause = "commits do not finish, as when a synchronous standby is missing".into();
        }
        self
    }
}

impl From<Error> for Fault {
    /// Only an ERROR says that the statement was rolled back. A FATAL may come after its commit.
    fn from(error: Error) -> Fault {
        let severity = error.as_db_error().and_then(|refusal| refusal.parsed_severity());
        Fault {
            cause: describe(&error),
            code: error.code().cloned(),
            is_in_doubt: severity != Some(Severity::Error),
            is_away: is_away(&error),
        }
    }
}

fn is_away(error: &Error) -> bool {
    if let Some(code) = error.code() {
        // These classes are a failed connection, a lack of resources, and a stop or a start.
        return ["08", "53", "57"].iter().any(|class| code.code().starts_with(class))
            || [SqlState::LOCK_NOT_AVAILABLE, SqlState::READ_ONLY_SQL_TRANSACTION].contains(code);
    }
    match error.source().and_then(|cause| cause.downcast_ref::<io::Error>()) {
        // TLS and the login report what they refuse as one of these two kinds.
        Some(cause) => {
            !matches!(cause.kind(), io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput)
        }
        None => error.is_closed(),
    }
}

fn describe(error: &Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(source)) => format!("{error}: {source}"),
        (None, None) => error.to_string(),
    }
}
