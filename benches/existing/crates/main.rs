//! Runs the work that the argument names, and prints a hash of its results. Without an argument, lists the names.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;

use base64::{Engine, prelude::BASE64_STANDARD};
use miniz_oxide::{deflate, inflate};
use num_bigint::BigUint;

type Work = fn(&mut DefaultHasher);

const WORK: [(&str, Work); 8] = [
    ("base64", |hash| {
        let data = text(1 << 18, 1);
        repeat(2000, hash, || BASE64_STANDARD.decode(BASE64_STANDARD.encode(black_box(&data))).unwrap());
    }),
    ("diff", |hash| {
        let (old, new) = (text(2500, 1), text(2500, 2));
        let is_common = |step: &diff::Result<&u8>| matches!(step, diff::Result::Both(..));
        repeat(20, hash, || diff::slice(old.as_bytes(), new.as_bytes()).into_iter().filter(is_common).count());
    }),
    ("lz4_flex", |hash| {
        let data = text(1 << 20, 1);
        repeat(80, hash, || lz4_flex::decompress(&lz4_flex::compress(data.as_bytes()), data.len()).unwrap());
    }),
    ("miniz_oxide deflate", |hash| {
        let data = text(1 << 20, 1);
        repeat(8, hash, || deflate::compress_to_vec_zlib(data.as_bytes(), 6));
    }),
    ("miniz_oxide inflate", |hash| {
        let packed = deflate::compress_to_vec_zlib(text(1 << 20, 1).as_bytes(), 1);
        repeat(120, hash, || inflate::decompress_to_vec_zlib(&packed).unwrap());
    }),
    ("num-bigint", |hash| repeat(10, hash, || BigUint::from(black_box(7u8)).pow(200_000).to_string())),
    ("strsim levenshtein", |hash| {
        let (a, b) = (text(2000, 1), text(2000, 2));
        repeat(50, hash, || strsim::levenshtein(black_box(&a), &b));
    }),
    ("strsim damerau", |hash| {
        let (a, b) = (text(1000, 1), text(1000, 2));
        repeat(20, hash, || (strsim::damerau_levenshtein(black_box(&a), &b), strsim::osa_distance(&a, &b)));
    }),
];

/// Hashes the last of several results.
fn repeat<T: Hash>(times: usize, hash: &mut DefaultHasher, work: impl Fn() -> T) {
    (1..times).for_each(|_| drop(black_box(work())));
    work().hash(hash);
}

/// Words from a skewed vocabulary, which compress about as prose does.
fn text(len: usize, mut state: u64) -> String {
    let mut text = String::new();
    while text.len() < len {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let word = (state >> 52 >> ((state >> 40) % 10)).wrapping_mul(0x9E3779B97F4A7C15);
        text.extend((0..2 + (word >> 61)).map(|at| char::from(b'a' + (word >> (5 * at)) as u8 % 26)));
        text.push(' ');
    }
    text
}

fn main() {
    let picked = std::env::args().nth(1);
    for (name, work) in WORK {
        if picked.is_none() {
            println!("{name}");
        } else if picked.as_deref() == Some(name) {
            let mut hash = DefaultHasher::new();
            work(&mut hash);
            println!("{:x}", hash.finish());
        }
    }
}
