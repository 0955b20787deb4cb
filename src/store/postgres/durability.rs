//! SQL expressions that say how a transaction commits. Each holds for its own transaction only, so
//! no default, reload or pool can weaken a commit, and no session is left with a setting of ours.

/// The commit waits for the disk and any synchronous standby, and warns if that wait is cut short.
macro_rules! durably {
    () => {
        "set_config('client_min_messages', 'warning', true) || set_config('synchronous_commit',
            CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true)"
    };
}

/// For what need not last, and must go on while a standby is missing.
macro_rules! without_waiting {
    () => {
        "set_config('synchronous_commit', 'off', true)"
    };
}

/// Whether commits wait for a standby.
macro_rules! has_standby {
    () => {
        "current_setting('synchronous_standby_names') <> ''"
    };
}
