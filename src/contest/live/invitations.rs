//! Tokens, each of which stands for one entrant. The store holds only their hashes.

use anyhow::{Result, ensure};
use caddie_lang::text;
use rusqlite::OptionalExtension;
use sha2::{Digest, Sha256};

use super::store::Store;

const LONGEST_NAME: usize = 64;

/// A token has too many bits to guess, so its hash needs no salt and need not be slow.
fn hash(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}

impl Store {
    /// A new token for this name. Any that it has already stay valid.
    pub fn invite(&self, name: &str) -> Result<String> {
        let shown = text::escape(name);
        ensure!(
            shown == name
                && name.trim() == name
                && (1..=LONGEST_NAME).contains(&name.chars().count()),
            "'{shown}' cannot be a name\n  a name has 1 to {LONGEST_NAME} characters that can be seen, and no space at either end"
        );
        // rand's own generator is a cryptographic one, seeded by the system.
        let token = format!("{:032x}", rand::random::<u128>());
        self.connection.execute("INSERT INTO invitations VALUES (?, ?)", (hash(&token), name))?;
        Ok(token)
    }

    /// Ends every token of this name.
    pub fn revoke(&self, name: &str) -> Result<()> {
        let ended = self.connection.execute("DELETE FROM invitations WHERE author = ?", [name])?;
        ensure!(ended > 0, "'{}' has no invitation", text::escape(name));
        Ok(())
    }

    pub fn holder(&self, token: &str) -> Result<Option<String>> {
        let query = "SELECT author FROM invitations WHERE token_sha256 = ?";
        Ok(self.connection.query_row(query, [hash(token)], |row| row.get(0)).optional()?)
    }
}
