//! SHA-256, with its state in small arrays and its constants computed at compile time.

const fn is_prime(n: u64) -> bool {
    let mut d = 2;
    while d * d <= n {
        if n % d == 0 {
            return false;
        }
        d += 1;
    }
    true
}

const PRIMES: [u64; 64] = {
    let (mut primes, mut count, mut n) = ([0; 64], 0, 2);
    while count < primes.len() {
        if is_prime(n) {
            primes[count] = n;
            count += 1;
        }
        n += 1;
    }
    primes
};

fn root_fraction(n: u64, degree: i32) -> u32 {
    let mut x = n as f64;
    for _ in 0..60 {
        x -= (x.powi(degree) - n as f64) / (f64::from(degree) * x.powi(degree - 1));
    }
    ((x - x.floor()) * 4294967296.0) as u32
}

fn compress(state: [u32; 8], block: &[u8], k: &[u32; 64]) -> [u32; 8] {
    let mut w = [0u32; 64];
    for (word, bytes) in w.iter_mut().zip(block.chunks_exact(4)) {
        *word = u32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    }
    for i in 16..64 {
        let s0 = w[i - 15].rotate_right(7) ^ w[i - 15].rotate_right(18) ^ (w[i - 15] >> 3);
        let s1 = w[i - 2].rotate_right(17) ^ w[i - 2].rotate_right(19) ^ (w[i - 2] >> 10);
        w[i] = [w[i - 16], s0, w[i - 7], s1].into_iter().fold(0, u32::wrapping_add);
    }
    let mut next = k.iter().zip(w).fold(state, |[a, b, c, d, e, f, g, h], (k, w)| {
        let s1 = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
        let t1 = h.wrapping_add(s1).wrapping_add((e & f) ^ (!e & g)).wrapping_add(k.wrapping_add(w));
        let s0 = a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22);
        let t2 = s0.wrapping_add((a & b) ^ (a & c) ^ (b & c));
        [t1.wrapping_add(t2), a, b, c, d.wrapping_add(t1), e, f, g]
    });
    for (new, old) in next.iter_mut().zip(&state) {
        *new = new.wrapping_add(*old);
    }
    next
}

fn digest(message: &[u8]) -> [u32; 8] {
    let (mut k, mut state) = ([0; 64], [0; 8]);
    for (i, &prime) in PRIMES.iter().enumerate() {
        k[i] = root_fraction(prime, 3);
        if i < state.len() {
            state[i] = root_fraction(prime, 2);
        }
    }
    let len = (message.len() + 9).div_ceil(64) * 64;
    let mut padded = vec![0; len];
    padded[..message.len()].copy_from_slice(message);
    padded[message.len()] = 0x80;
    padded[len - 8..].copy_from_slice(&(8 * message.len() as u64).to_be_bytes());
    padded.chunks(64).fold(state, |state, block| compress(state, block, &k))
}

fn main() {
    assert_eq!(digest(b"abc")[0], 0xba7816bf);
    for len in [0, 55, 56, 100_000] {
        println!("{len:>6} {:08x?}", digest(&vec![b'a'; len]));
    }
}
