//! The routes that give pages.

use anyhow::{Result, ensure};
use axum::Form;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};

use super::api::Filter;
use super::failure::Failure;
use super::visit::{Visit, entrant, number};
use crate::contest::live::{Refusal, refuse};
use crate::contest::{Phase, Problem};
use crate::render::html::{self, Frame, Practice};

/// How many submissions a challenge's page lists, and the history.
const LATEST: u32 = 8;
const HISTORY: u32 = 1000;

pub async fn home(visit: Visit) -> Response {
    visit.page(|live, frame| Ok(html::home(frame, &*live.board()?))).await
}

pub async fn board(visit: Visit, Query(Filter { language }): Query<Filter>) -> Response {
    visit
        .page(move |live, frame| Ok(html::board(frame, &*live.board()?, language.as_deref())))
        .await
}

fn problem<'a>(frame: Frame<'a>, name: &str) -> Result<&'a Problem> {
    let has_started = frame.contest.phase() != Phase::Before;
    ensure!(has_started, refuse(Refusal::NotAllowed, "the contest has not started"));
    frame.contest.problem(name).map_err(|error| refuse(Refusal::NotFound, error))
}

pub async fn challenge(visit: Visit, Path(name): Path<String>) -> Response {
    let page = visit.page(move |live, frame| {
        let problem = problem(frame, &name)?;
        let own = frame.entrant.map(|author| live.store().history(author, Some(&name), LATEST));
        let own = own.transpose()?.unwrap_or_default();
        let feedback =
            own.first().map(|latest| live.store().feedback(latest.id)).transpose()?.flatten();
        Ok(html::challenge(
            frame,
            problem,
            &*live.board()?,
            &live.languages()?,
            &own,
            feedback.as_ref(),
        ))
    });
    page.await
}

pub async fn history(visit: Visit) -> Response {
    let page = visit.page(|live, frame| {
        let own = live.store().history(entrant(frame)?, None, HISTORY)?;
        Ok(html::history(frame, &own))
    });
    page.await
}

pub async fn submission(visit: Visit, Path(id): Path<String>) -> Response {
    let page = visit.page(move |live, frame| {
        let submission = live.submission(number(&id)?, frame.entrant)?;
        let entry = live.store().entry(submission.id)?;
        let feedback = live.store().feedback(submission.id)?;
        Ok(html::submission(frame, &submission, &entry, feedback.as_ref()))
    });
    page.await
}

pub async fn practice(visit: Visit, Query(form): Query<Practice>) -> Response {
    visit.page(move |_, frame| Ok(html::practice(frame, &form, None))).await
}

pub async fn practise(visit: Visit, Form(mut form): Form<Practice>) -> Response {
    // A browser sends each line break of a form as CRLF.
    for text in [&mut form.input, &mut form.output] {
        *text = text.replace("\r\n", "\n");
    }
    let answer = visit.answer(move |live, frame| {
        let chars = Some(&*form.chars).filter(|chars| !chars.is_empty());
        let result = problem(frame, &form.challenge)
            .and_then(|problem| {
                live.practise(frame.entrant, problem, chars, [&form.input, &form.output])
            })
            .map_err(|error| Failure::new(&error, live));
        let status = result.as_ref().map_or_else(|failure| failure.status, |_| StatusCode::OK);
        let result = result.as_ref().map_err(|failure| failure.error.clone());
        Ok((status, Html(html::practice(frame, &form, Some(result)).0)))
    });
    answer.await
}

pub async fn join(visit: Visit, Path(token): Path<String>) -> Response {
    let cookie = visit.cookie(Some(&token));
    let answer = visit.answer(move |live, frame| {
        let unknown = "this invitation is not valid: check that the link is whole, or ask the host for a new one";
        let holder = live.store().holder(&token)?;
        let holder = holder.ok_or_else(|| refuse(Refusal::NotInvited, unknown))?;
        // Otherwise a rival's link could make an entrant submit their code in the rival's name.
        ensure!(
            frame.entrant.is_none_or(|name| name == holder),
            refuse(Refusal::NotAllowed, "this invitation is for someone else: to use it, sign out first")
        );
        Ok((cookie, Redirect::to("/")))
    });
    answer.await
}

pub async fn leave(visit: Visit) -> Response {
    (visit.cookie(None), Redirect::to("/")).into_response()
}

pub async fn missing(visit: Visit) -> Response {
    visit.page(|_, _| Err(refuse(Refusal::NotFound, "there is nothing at this address"))).await
}
