//! Backtracking over nested arrays, a bytecode machine, and long multiplication.

// also: --overflow-checks

type Board = [[u8; 9]; 9];

static PUZZLE: &[u8; 81] = b"53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";

fn candidates(board: &Board, (row, column): (usize, usize)) -> u16 {
    let in_block = board[row / 3 * 3..][..3]
        .iter()
        .map(|cells| cells.iter().skip(column / 3 * 3).take(3).fold(0, |m, d| m | 1 << d))
        .fold(1, |all, used| all | used);
    !(0..9).fold(in_block, |used, i| used | 1 << board[row][i] | 1 << board[i][column]) & 0x3fe
}

fn solve(board: &mut Board, tries: &mut u32) -> bool {
    let cell = 'search: {
        for (row, cells) in board.iter().enumerate() {
            for (column, _) in cells.iter().enumerate().filter(|&(_, &digit)| digit == 0) {
                break 'search (row, column);
            }
        }
        return true;
    };
    let mut open = candidates(board, cell);
    while open != 0 {
        *tries += 1;
        board[cell.0][cell.1] = open.trailing_zeros() as u8;
        if solve(board, tries) {
            return true;
        }
        open &= open - 1;
    }
    board[cell.0][cell.1] = 0;
    false
}

fn run(code: &[u8]) -> [u8; 4] {
    let (mut tape, mut head, mut at) = ([0u8; 4], 0, 0);
    while at < code.len() {
        match (code[at], tape[head]) {
            (b'>', _) => head += 1,
            (b'<', _) => head -= 1,
            (op @ (b'+' | b'-'), cell) => tape[head] = cell.wrapping_add(44u8.wrapping_sub(op)),
            (bracket @ b'[', 0) | (bracket @ b']', 1..) => {
                let (step, mut depth) = (if bracket == b'[' { 1 } else { -1 }, 0);
                while {
                    depth += i32::from(code[at] == b'[') - i32::from(code[at] == b']');
                    depth != 0
                } {
                    at = (at as isize + step) as usize;
                }
            }
            _ => {}
        }
        at += 1;
    }
    tape
}

fn factorial(n: u32) -> Vec<u32> {
    let mut limbs = vec![1];
    for factor in 2..=n {
        let mut carry = 0;
        for limb in limbs.iter_mut() {
            let product = u64::from(*limb) * u64::from(factor) + carry;
            (*limb, carry) = ((product % 1_000_000_000) as u32, product / 1_000_000_000);
        }
        if carry > 0 {
            let mut longer = vec![carry as u32; limbs.len() + 1];
            longer[..limbs.len()].copy_from_slice(&limbs);
            limbs = longer;
        }
    }
    limbs
}

fn main() {
    let (mut board, mut tries) = ([[0; 9]; 9], 0);
    for (cells, text) in board.iter_mut().zip(PUZZLE.chunks(9)) {
        for (cell, byte) in cells.iter_mut().zip(text) {
            *cell = byte.saturating_sub(b'0');
        }
    }
    let given = board;
    println!("{} after {tries}: {:?} {}", solve(&mut board, &mut tries), board[8], given != board);
    for (i, limb) in factorial(40).into_iter().rev().enumerate() {
        print!("{limb:0width$}", width = if i == 0 { 1 } else { 9 });
    }
    println!("\n{:?}", run(b"++++[>+++[>++<-]<-]>>>-"));
    println!("{:?}", run(b"+[>+]"));
}
