//! What is known of the client that sent a request.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

/// The first version of MCP with no handshake, in which each request describes its client.
pub(crate) const MODERN: &str = "2026-07-28";
/// Oldest first. As dates, they compare as text.
pub(crate) const VERSIONS: [&str; 5] = ["2024-11-05", UNSTATED, "2025-06-18", LAST_OLDER, MODERN];
pub(crate) const LAST_OLDER: &str = "2025-11-25";
/// The version of a client that names none. It is also the only one with batches.
pub(crate) const UNSTATED: &str = "2025-03-26";

/// What a client can do, as a set of bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Abilities(u8);

impl Abilities {
    pub(crate) const VIEWS: Self = Self(1);
    pub(crate) const FORMS: Self = Self(2);
    pub(crate) const URLS: Self = Self(4);
    pub(crate) const SAMPLING: Self = Self(8);
    pub(crate) const ROOTS: Self = Self(16);
    pub(crate) const TASKS: Self = Self(32);
    /// Any kind of question.
    pub(crate) const ANSWERS: Self = Self(2 | 4 | 8 | 16);
}

impl<'de> Deserialize<'de> for Abilities {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Default, Deserialize)]
        struct Elicitation {
            form: Option<IgnoredAny>,
            url: Option<IgnoredAny>,
        }

        #[derive(Default, Deserialize)]
        struct Extensions {
            #[serde(rename = "io.modelcontextprotocol/ui")]
            views: Option<IgnoredAny>,
            #[serde(rename = "io.modelcontextprotocol/tasks")]
            tasks: Option<IgnoredAny>,
        }

        #[derive(Deserialize)]
        struct Capabilities {
            elicitation: Option<Elicitation>,
            sampling: Option<IgnoredAny>,
            roots: Option<IgnoredAny>,
            extensions: Option<Extensions>,
        }

        let Capabilities { elicitation, sampling, roots, extensions } =
            Deserialize::deserialize(from)?;
        let Extensions { views, tasks } = extensions.unwrap_or_default();
        // A client that names no mode has forms.
        let forms = elicitation.as_ref().is_some_and(|own| own.form.is_some() || own.url.is_none());
        let urls = elicitation.is_some_and(|own| own.url.is_some());
        let has =
            [views.is_some(), forms, urls, sampling.is_some(), roots.is_some(), tasks.is_some()];
        Ok(Self((0..).zip(has).map(|(bit, has)| u8::from(has) << bit).sum()))
    }
}

/// A terminal agent whose ways have been measured; `e2e/agents` runs each of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Agent {
    ClaudeCode,
    Codex,
    Gemini,
    Opencode,
}

const AGENTS: [(Agent, &str); 4] = [
    (Agent::ClaudeCode, "claude-code"),
    (Agent::Codex, "codex-mcp-client"),
    (Agent::Gemini, "gemini-cli-mcp-client"),
    (Agent::Opencode, "opencode"),
];

impl Agent {
    /// The agent with that name in its `clientInfo`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        AGENTS.iter().find(|(_, own)| *own == name).map(|(agent, _)| *agent)
    }

    fn name(self) -> &'static str {
        AGENTS.iter().find(|(own, _)| *own == self).map_or("", |(_, name)| name)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Client {
    pub(crate) version: &'static str,
    abilities: Abilities,
    /// None for one that says it shows views, since it then no longer behaves as it was measured.
    pub(crate) agent: Option<Agent>,
    /// In the older era, what ties its requests together.
    pub(crate) session: Option<u128>,
}

impl Default for Client {
    fn default() -> Self {
        Self::new(UNSTATED, Abilities::default(), None)
    }
}

pub(crate) fn known_version(version: &str) -> Option<&'static str> {
    VERSIONS.into_iter().rfind(|own| *own == version)
}

impl Client {
    pub(crate) fn new(version: &'static str, abilities: Abilities, agent: Option<Agent>) -> Self {
        let agent = agent.filter(|_| abilities.0 & Abilities::VIEWS.0 == 0);
        Self { version, abilities, agent, session: None }
    }

    pub(crate) fn can(self, any_of: Abilities) -> bool {
        self.abilities.0 & any_of.0 != 0
    }

    pub(crate) fn is_modern(self) -> bool {
        self.version >= MODERN
    }

    /// Whether it gives its model the structured content of a result in place of the text.
    pub(crate) fn drops_text(self) -> bool {
        matches!(self.agent, Some(Agent::ClaudeCode | Agent::Codex))
    }

    /// An `Mcp-Session-Id` that holds all of this, so that any replica knows the client and none stores
    /// it. It needs no signature: a client could claim any of it in a handshake.
    pub(crate) fn session_id(self) -> Option<String> {
        let agent = self.agent.map_or("other", Agent::name);
        Some(format!("{:x}.{}.{:x}.{agent}", self.session?, self.version, self.abilities.0))
    }

    pub(crate) fn of_session(id: &str) -> Option<Self> {
        let mut parts = id.split('.');
        let session = Some(u128::from_str_radix(parts.next()?, 16).ok()?);
        let version = known_version(parts.next()?).filter(|version| *version < MODERN)?;
        let abilities = Abilities(u8::from_str_radix(parts.next()?, 16).ok()?);
        Some(Self { session, ..Self::new(version, abilities, Agent::named(parts.next()?)) })
    }
}
