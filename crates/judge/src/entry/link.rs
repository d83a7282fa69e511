//! Links to Try It Online and Attempt This Online. Each holds a whole answer, so nothing is fetched.
//!
//! Both are base64 of raw DEFLATE. Inside, TIO parts its fields with bytes that UTF-8 never
//! uses, and ATO has a MessagePack list of strings.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use caddie_lang::files::{self, MIB};
use caddie_lang::table::{Language, Languages};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use percent_encoding::percent_decode_str;
use regex::Regex;
use strum::{EnumString, VariantNames};

use super::settings::Settings;

/// The most that a link may unpack to, its test input included.
const UNPACKED_LIMIT: u64 = 4 * MIB;

const LONGEST_NAME: usize = 48;

/// What TIO puts before each field, before each list of flags, and before its page's settings.
const FIELD: u8 = 0xff;
const LIST: u8 = 0xfe;
const PAGE_SETTINGS: u8 = 0xf5;

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let page = r"tio\.run/[\w/-]*#|ato\.pxeger\.com/run/?\?";
    Regex::new(&format!(r"(?:https?://)?(?:www\.)?(?:{page})[\w@/+%#&=-]*")).expect("a pattern")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Site {
    Ato,
    Tio,
}

impl Site {
    pub fn title(self) -> &'static str {
        match self {
            Self::Ato => "Attempt This Online",
            Self::Tio => "Try It Online",
        }
    }

    /// What the site calls a language. The first name is the one to write.
    pub fn names(self, language: &Language) -> &[String] {
        match self {
            Self::Ato => &language.ato,
            Self::Tio => &language.tio,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub site: Site,
    /// The site's name for it.
    pub language: String,
    pub flags: Vec<String>,
    pub header: String,
    pub code: Vec<u8>,
    pub footer: String,
}

/// The addresses of links in a text.
pub fn addresses(text: &str) -> impl Iterator<Item = &str> {
    ADDRESS.find_iter(text).map(|found| found.as_str())
}

/// The address, if the text is that and nothing else.
pub fn lone_address(text: &str) -> Option<&str> {
    let text = text.trim();
    let is_site = ["http", "www.", "tio.", "ato."].iter().any(|start| text.starts_with(start));
    is_site.then(|| addresses(text).next().filter(|address| *address == text))?
}

/// How messages name a file, or a link that stands in its place.
pub fn name(path: &Path) -> String {
    match path.to_str().and_then(lone_address) {
        Some(address) if address.len() > LONGEST_NAME => format!("{address:.LONGEST_NAME$}..."),
        _ => files::name(path),
    }
}

impl Link {
    pub fn read(address: &str) -> Result<Self> {
        let address = percent_decode_str(address).decode_utf8_lossy();
        let link = match (address.split_once('?'), address.split_once('#')) {
            (Some((_, query)), _) => Self::from_ato(query),
            (_, Some((page, _))) if page.contains("/nexus") => Err(anyhow!(
                "it is for TIO's old page\n  open it, and copy the new link from there"
            )),
            (_, fragment) => Self::from_tio(fragment.unwrap_or_default().1),
        };
        link.context("cannot read the link")
    }

    /// What it says of the language, flags, header and footer.
    pub fn settings(&self, languages: &Languages) -> Settings {
        let is_meant = |language: &&Language| self.site.names(language).contains(&self.language);
        let known = languages.all().iter().find(is_meant);
        let some = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        Settings {
            language: Some(known.map_or(&self.language, |language| &language.name).clone()),
            flags: Some(self.flags.clone()).filter(|flags| !flags.is_empty()),
            header: some(&self.header),
            footer: some(&self.footer),
            ..Settings::default()
        }
    }

    /// The address. TIO keeps the flags of a compiler apart from those of an interpreter, and
    /// ATO is told whether to count in the language's own page.
    pub fn write(&self, is_compiled: bool, is_in_own_page: bool) -> Result<String> {
        let deflate = |bytes: &[u8]| miniz_oxide::deflate::compress_to_vec(bytes, 10);
        let Self { language, flags, header, footer, .. } = self;
        let code = str::from_utf8(&self.code);
        if self.site == Site::Ato {
            let (code, encoding) = match code {
                Ok(text) => (text.into(), if is_in_own_page { "sbcs" } else { "utf-8" }),
                Err(_) => (STANDARD_NO_PAD.encode(&self.code), "base64"),
            };
            let options = if flags.is_empty() { "".into() } else { serde_json::to_string(flags)? };
            let text = "utf-8";
            let items: [&str; 11] =
                [language, &options, header, text, &code, encoding, footer, text, "", "", text];
            let packed = URL_SAFE_NO_PAD.encode(deflate(&rmp_serde::to_vec(&items)?));
            return Ok(format!("https://ato.pxeger.com/run?1={packed}"));
        }
        let code = code.context("a TIO link holds only UTF-8 text\n  use --link ato")?;
        let mut state = [language, header, code, footer, ""].map(str::as_bytes).join(&FIELD);
        if !flags.is_empty() {
            state.push(LIST);
            state.extend(if is_compiled { "cflags" } else { "options" }.bytes());
            state.extend(flags.iter().flat_map(|flag| [FIELD].into_iter().chain(flag.bytes())));
        }
        let packed = STANDARD_NO_PAD.encode(deflate(&state)).replace('+', "@");
        Ok(format!("https://tio.run/##{packed}"))
    }

    /// `fragment` is `#STATE`, or in older links `LANGUAGE#STATE` or `LANGUAGE#code=BASE64&…`.
    fn from_tio(fragment: &str) -> Result<Self> {
        let (language, data) = fragment.split_once('#').context("it holds no code")?;
        let named = |name| parameter(data, name).map_or(Ok(Vec::new()), from_base64);
        let mut state = match parameter(data, "code") {
            Some(_) => [named("header")?, named("code")?, named("footer")?].join(&FIELD),
            None => inflate(data)?,
        };
        if !language.is_empty() {
            state.splice(..0, language.bytes().chain([FIELD]));
        }
        let state = state.split(|&byte| byte == PAGE_SETTINGS).next().unwrap_or_default();
        let fields = |list: &[u8]| list.split(|&byte| byte == FIELD).map(text).collect();
        let lists: Vec<Vec<String>> =
            state.split(|&byte| byte == LIST).map(fields).collect::<Result<_>>()?;
        let [language, header, code, footer, ..] = &lists[0][..] else { bail!("it holds no code") };
        let list = |name| lists[1..].iter().find(|list| list[0] == name).map(|list| &list[1..]);
        let flags = list("cflags").or(list("options")).unwrap_or_default();
        Ok(Self {
            site: Site::Tio,
            language: language.to_lowercase(),
            flags: flags.iter().filter(|flag| !flag.is_empty()).cloned().collect(),
            header: header.clone(),
            code: code.clone().into(),
            footer: footer.clone(),
        })
    }

    /// `query` has `1=STATE`, or in older links `0=STATE`.
    fn from_ato(query: &str) -> Result<Self> {
        let data = parameter(query, "1").or(parameter(query, "0")).context("it holds no code")?;
        let items: Vec<Option<String>> =
            rmp_serde::from_slice(&inflate(data)?).ok().context("it holds no list of texts")?;
        let items: Vec<&str> =
            items.iter().map(|item| item.as_deref().unwrap_or_default()).collect();
        let (options, parts) = match items.len() {
            9 => ("", &items[1..]),
            11 => (items[1], &items[2..]),
            // A shell script stands in place of the options. It is never run.
            12 => ("", &items[2..]),
            length => bail!("it has {length} fields, where 9, 11 or 12 are known"),
        };
        let part = |at: usize| match parts[2 * at + 1] {
            "base64" => from_base64(parts[2 * at]),
            _ => Ok(parts[2 * at].into()),
        };
        let options: Vec<serde_json::Value> = match options.trim() {
            "" => Vec::new(),
            list => serde_json::from_str(list).context("its options are not a JSON list")?,
        };
        let word = |value: &serde_json::Value| {
            value.as_str().map_or_else(|| value.to_string(), Into::into)
        };
        Ok(Self {
            site: Site::Ato,
            language: items[0].into(),
            flags: options.iter().map(word).collect(),
            header: text(&part(0)?)?,
            code: part(1)?,
            footer: text(&part(2)?)?,
        })
    }
}

fn parameter<'a>(query: &'a str, name: &str) -> Option<&'a str> {
    query.split(['&', '#']).find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}

fn text(bytes: &[u8]) -> Result<String> {
    String::from_utf8(bytes.into()).ok().context("a text in it is not UTF-8")
}

const DAMAGED: &str = "it is cut short or damaged\n  copy the whole link again";

/// Takes each site's alphabet, with or without padding.
fn from_base64(text: &str) -> Result<Vec<u8>> {
    let standard = text.replace(['@', '-'], "+").replace('_', "/").replace(['=', '\n', ' '], "");
    STANDARD_NO_PAD.decode(standard).ok().context(DAMAGED)
}

fn inflate(base64: &str) -> Result<Vec<u8>> {
    ensure!(!base64.is_empty(), "it holds no code");
    decompress_to_vec_with_limit(&from_base64(base64)?, UNPACKED_LIMIT as usize).map_err(|error| {
        match error.status {
            TINFLStatus::HasMoreOutput => {
                anyhow!("it unpacks to more than the limit of {} MiB", UNPACKED_LIMIT / MIB)
            }
            _ => anyhow!(DAMAGED),
        }
    })
}
