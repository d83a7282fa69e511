#!/bin/sh
# Needs rustc 1.85 or later.
cd "$(dirname "$0")" && exec rustc --edition 2021 -O -o run validator.rs
