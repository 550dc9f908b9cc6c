//! Zed takes a language server only from an extension. It applies the user's `lsp.onnxlint` settings itself.

use zed_extension_api::{self as zed, Command, LanguageServerId, Result, Worktree};

struct Onnxlint;

impl zed::Extension for Onnxlint {
    fn new() -> Self {
        Self
    }

    fn language_server_command(&mut self, _: &LanguageServerId, worktree: &Worktree) -> Result<Command> {
        let command = worktree.which("onnxlint").ok_or("onnxlint is not on PATH")?;
        Ok(Command { command, args: vec!["server".into()], env: worktree.shell_env() })
    }
}

zed::register_extension!(Onnxlint);
