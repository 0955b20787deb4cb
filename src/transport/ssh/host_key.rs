//! The key by which clients know this server. It is kept in the log, so that it is made once, is the
//! same on every server of a cluster, and comes back with a backup.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use russh::keys::PrivateKey;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::server::Config;
use russh::{MethodKind, SshId};
use sha2::{Digest, Sha256};

use crate::domain::account::SshKey;
use crate::runtime::entropy;
use crate::store::repository::{HostKeyMade, club_append, from_json};
use crate::store::{Commit, Store, Stream, StreamKind};

const STREAM: Stream = Stream { kind: StreamKind::HOST_KEY, id: 1 };
const METHODS: [MethodKind; 4] = [
    MethodKind::None,
    MethodKind::PublicKey,
    MethodKind::KeyboardInteractive,
    MethodKind::Password,
];
/// A client may send this much ahead of what has been read.
const WINDOW_BYTES: u32 = 128 << 10;

/// The server's SSH key, with the rest of russh's configuration.
#[derive(Clone)]
pub struct HostKey {
    pub(super) config: Arc<Config>,
    pub fingerprint: String,
    /// A secret that follows from the key, by which guests' public keys are turned into their ids.
    pub(super) salt: [u8; 32],
}

impl HostKey {
    /// Reads the key from the log, or makes it. Of two servers that make one at once, the second to
    /// append takes the first's.
    pub async fn from_store(store: &dyn Store) -> anyhow::Result<HostKey> {
        let mut stored = store.read(STREAM, 0).await?;
        if stored.count() == 0 {
            let made =
                club_append(STREAM.kind, STREAM.id, 0, &HostKeyMade { ed25519_seed: entropy()? });
            if !matches!(store.commit([made].into()).await, Commit::Durable | Commit::Conflict) {
                bail!("it cannot be written to the log");
            }
            stored = store.read(STREAM, 0).await?;
        }
        let HostKeyMade { ed25519_seed } = from_json(stored.iter().next().unwrap_or_default())?;
        Ok(HostKey::new(Ed25519Keypair::from_seed(&ed25519_seed).into()))
    }

    pub fn from_file(path: &Path) -> anyhow::Result<HostKey> {
        let text =
            std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        match PrivateKey::from_openssh(text.trim_ascii()) {
            Ok(key) if key.is_encrypted() => {
                bail!("the key in {} has a passphrase", path.display())
            }
            Ok(key) => Ok(HostKey::new(key)),
            Err(_) => bail!("{} is not a private key as ssh-keygen writes one", path.display()),
        }
    }

    fn new(key: PrivateKey) -> HostKey {
        let fingerprint = SshKey::fingerprint_of(key.public_key());
        let secret = key.to_bytes().map(|bytes| bytes.to_vec()).unwrap_or_default();
        let salt = Sha256::new().chain_update("guests ").chain_update(secret).finalize().into();
        let mut config = Config::default();
        config.server_id = SshId::Standard("SSH-2.0-fliplog".into());
        config.keys = vec![key];
        config.methods = METHODS[..].into();
        // Nothing can be guessed here, and an agent may try many keys before the right one.
        config.auth_rejection_time = Duration::ZERO;
        config.max_auth_attempts = 30;
        config.window_size = WINDOW_BYTES;
        config.max_channels = 1;
        // The connection has limits of its own.
        config.inactivity_timeout = None;
        HostKey { config: Arc::new(config), fingerprint, salt }
    }
}
