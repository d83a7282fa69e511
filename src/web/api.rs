//! The routes under `/api/`, which take and give JSON.

use anyhow::{Context, Result, bail};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use caddie_judge::entry::{Size, read_flags};
use serde::{Deserialize, Serialize};

use super::visit::{Visit, entrant, number};
use crate::contest::live::{NewSubmission, Refusal, refuse};

/// An unknown field is refused, so nobody takes a limit or a header to have been set.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Posted {
    challenge: String,
    language: String,
    source: Option<String>,
    source_base64: Option<String>,
    #[serde(default, deserialize_with = "read_flags")]
    flags: Option<Vec<String>>,
    chars: Option<String>,
}

fn draft(body: &[u8]) -> Result<NewSubmission> {
    let Posted { challenge, language, source, source_base64, flags, chars } =
        serde_json::from_slice(body).context("cannot read the submission")?;
    let source = match (source, source_base64) {
        (Some(text), None) => text.into(),
        (None, Some(text)) => {
            BASE64_STANDARD.decode(text).context("`source_base64` is not base64")?
        }
        _ => bail!("give one of `source` and `source_base64`"),
    };
    Ok(NewSubmission { challenge, language, source, flags: flags.unwrap_or_default(), chars })
}

#[derive(Serialize)]
struct Receipt {
    id: i64,
}

pub async fn submit(visit: Visit, body: Bytes) -> Response {
    let answer = visit.answer(move |live, frame| {
        let author = entrant(frame)?;
        let id =
            live.submit(author, draft(&body).map_err(|error| refuse(Refusal::Invalid, error))?)?;
        Ok((
            StatusCode::ACCEPTED,
            [(LOCATION, format!("/api/submissions/{id}"))],
            Json(Receipt { id }),
        ))
    });
    answer.await
}

pub async fn submission(visit: Visit, Path(id): Path<String>) -> Response {
    let answer = visit
        .answer(move |live, frame| live.submission(number(&id)?, Some(entrant(frame)?)).map(Json));
    answer.await
}

#[derive(Deserialize)]
pub struct Filter {
    pub language: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    challenge: &'a str,
    rank: usize,
    author: &'a str,
    language: &'a str,
    bytes: usize,
    chars: usize,
    score: Size,
    votes: i64,
    remarks: &'a [String],
}

pub async fn board(visit: Visit, Query(Filter { language }): Query<Filter>) -> Response {
    let answer = visit.answer(move |live, _| {
        let board = live.board()?;
        let rankings =
            board.challenges.iter().flat_map(|name| board.ranking(name, language.as_deref()));
        let rows = rankings.map(|(rank, mark)| Row {
            challenge: &mark.challenge,
            rank,
            author: &mark.author,
            language: &mark.language,
            bytes: mark.bytes,
            chars: mark.chars,
            score: mark.score(board.metric).into(),
            votes: mark.votes,
            remarks: &mark.remarks,
        });
        Ok(Json(Vec::from_iter(rows)).into_response())
    });
    answer.await
}
