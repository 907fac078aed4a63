//! The nests that transforms look for, each in many variants. Some variants have the dependence that forbids the transform.
//!
//! In a template, `«x¦y»` is one of `x` and `y`, and `E` is the element type. `A[i;j;w]` is row `i` and column `j` of the
//! output, which is `w` wide if it is flat, and `B[i;j;w]` is the same of the input.

use super::Dice;
use super::dense_nests::inputs;
use super::nests::Nest;

/// Each with the depth of its nest, and the element types that suit it.
const IDIOMS: &[(usize, &[&str], &str)] = &[
    (
        1,
        ANY,
        "for i in («0¦0¦1¦s»..n)«¦¦.rev()» {\n«a[i + s] = a[i]¦a[i] = a[i + s]¦a[i + m] = a[i + s]¦a[i + 1] = a[i]¦a[i] = a[i + 1]»;\n}",
    ),
    (
        1,
        ANY,
        "for i in (s..n)«¦.rev()» {\nlet new = «a[i - s]¦a[i - 1]¦a[i + s]¦a[i + m]» + «b[i]¦b[0]¦x as E»;\n«a[i] = new;¦if new > a[i] { a[i] = new; }»\n}",
    ),
    (
        1,
        ANY,
        "for i in 0..n {\na[i + «0¦1¦2¦3¦4¦7¦8¦15¦16¦17¦31¦32»] = a[i + «0¦0¦1¦4¦16»] «+¦*¦-» b[«i¦2 * i¦n - i¦3 * i + 1»];\n}",
    ),
    (
        1,
        ANY,
        "let mut last = b[0];\nfor i in 0..n {\nlet this = b[i + 1];\na[i] = this - last«¦ + a[i + 1]»;\nlast = «this¦this¦a[i]»;\n}\nacc = bits_E(last);",
    ),
    (
        1,
        ANY,
        "for i in «0¦s»..«n¦n + m¦b.len()» {\n«¦¦c[i] = b[i];»\nif «b[i] == b[m]¦b[i] > b[m] + b[s]¦a[i] == a[m] && i > s¦b[i + s] == c[m]» { «acc = i as u64; break;¦return i as u64;» }\n«¦a[i] = b[i];¦a[i + 1] = b[i] + b[i];»\n}",
    ),
    (
        1,
        &["u8"],
        "for i in 0..n {\nlet (p, q) = (b[i] as i32, «b[i + 1]¦c[i]¦b[3 * i + 2]» as i32);\n\
         let v = p * «1¦2¦64¦77¦127¦128¦129¦257» «+¦-» q * «1¦2¦64¦65¦128¦129¦150» «+¦-» «0¦1¦127¦128¦255»;\n\
         a[i] = «(v >> 8)¦(v.abs() >> 7).min(255)¦(v / 9).clamp(0, 255)¦(v % 251)¦(v.max(q) >> 3)¦(if v < 0 { p } else { v >> 9 })» as u8;\n}",
    ),
    (
        1,
        ANY,
        "for i in 0..n {\na[i] = b[«(i + 1) % n¦(i + s) % n¦(i + n - 1) % n¦i.saturating_sub(s)¦(i + 2).min(n - 1)¦(i + m) % 17»] + «b[i]¦a[i]¦a[(i + 1) % n]»;\n}",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nlet mut sum = «0 as E¦a[i]»;\nfor j in 0..s {\nsum += b[«i * s + j¦i * s + j¦i + j¦j * n + i»]«¦ * c[j]¦ * a[j]»;\n}\na[«i¦i¦i + 1»] = sum;\n}",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nfor j in «0..m¦0..m¦0..m¦0..i¦i..m¦0..n - i» {\na[«i¦i¦j»] += «B[i;j;m]¦B[j;i;n]¦b[i + j]» * «c[j]¦c[i]¦a[j]¦b[j]»;\n}\n}",
    ),
    (
        2,
        ANY,
        "for j in 1..m {\nfor i in (1..n)«¦¦.rev()» {\nA[i;j;(m + 2)] = «B[i;j;m]¦A[i - 1;j;(m + 2)]¦A[i - 1;j + 1;(m + 2)]¦A[i + 1;j - 1;(m + 2)]¦A[i - 1;j - 1;(m + 2)]» + B[i;j;m];\n}\n}",
    ),
    (
        2,
        FLOATS,
        "for i in 0..n {\nlet mut sum = 0 as E;\nfor j in «0..m¦0..m¦0..i¦i..m¦(0..m).rev()» {\n\
         sum += «B[i;j;m]¦b[i + j]¦a[j]» * «((j + 1) as E / 3.0).sqrt()¦(1.0 / (c[j] + 2.0).sqrt())¦(a[j] / 7.0).abs().sqrt()¦((i + j) as E).sqrt()»;\n}\na[i] = sum;\n}",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nfor j in 0..m {\nlet from = «j * s / (m + 1)¦j * 7 / (s + 1)¦j * j % (s + 2)»;\nA[i;j;m] = B[i;from;m] + B[i;from + 1;m];\n}\n}",
    ),
    (
        2,
        ANY,
        "for i in 1..n {\nfor j in (1..m)«¦¦¦.rev()» {\nlet (p, q) = (A[i - 1;j «+ 0¦+ 0¦+ 1¦+ 2¦- 1»;(m + «0¦2¦2¦2»)], A[i;j - 1;(m + 2)]);\n\
         A[i;j;(m + 2)] = «if b[i] > c[j] { A[i - 1;j - 1;(m + 2)] + 1 as E } else if p > q { p } else { q }¦p - q + B[i;j;m]¦(p + q + A[i + 1;j;(m + 2)] + A[i;j + 1;(m + 2)]) / 4 as E¦(p + q + A[i + 1;j - 1;(m + 2)]) / 3 as E»;\n}\n}",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nlet mut before = a[0];\na[0] = i as E;\nfor j in 1..m {\nlet above = a[j«¦¦ + 1»];\n\
         a[j] = «if b[i] > c[j] { before } else if above < a[j - 1] { above + 1 as E } else { a[j - 1] + 1 as E }¦above - before + a[j - 1] / 2 as E»;\nbefore = above;\n}\n}",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nlet mut sum = 0 as E;\nfor j in 0..m {\nsum += B[i;j;m];\nA[i + 1;j;m] = sum + A[i;j«¦¦ + 1»;m];\n}\n}",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nfor j in 0..m {\nlet mut sum = 0 as E;\nfor k in 0..«2¦3¦3¦s.min(5)» {\nfor l in 0..3 {\n\
         «sum += B[i + k;j + l;(m + 2)] * c[k * 3 + l];¦sum += B[(i + k).saturating_sub(1).min(n - 1);(j + l).saturating_sub(1).min(m - 1);m];\
         ¦sum += B[(i + k + n - 1) % n;(j + l + m - 1) % m;m];¦if i + k >= 1 && i + k <= n && j + l >= 1 && j + l <= m { sum += B[i + k - 1;j + l - 1;m]; }\
         ¦sum += A[i + k;j + l;m] / 9 as E;»\n}\n}\nA[i;j;m] = sum;\n}\n}",
    ),
    (
        3,
        ANY,
        "«for i in 0..n {\nfor j in 0..m {\nfor k in 0..s {¦for i in 0..n {\nfor k in 0..s {\nfor j in 0..m {¦for k in 0..s {\nfor i in 0..n {\nfor j in 0..m {\
         ¦for j in 0..m {\nfor i in 0..n {\nfor k in 0..s {¦for i in 0..n {\nfor j in 0..=i.min(m) {\nfor k in 0..s {»\n\
         A[i;j;m] «+=¦+=¦-=» «B[i;k;s]¦B[i;k;s]¦B[k;i;n]¦A[i;k;m]» * «c[k * m + j]¦B[k;j;m]¦B[j;k;s]¦A[k;j;m]»;\n}\n}\n}",
    ),
    (
        3,
        ANY,
        "for i in 0..n {\nfor j in «0..m¦0..m¦i..m¦0..i» {\nlet mut sum = «0 as E¦A[i;j;m]»;\nfor k in «0..s¦0..s¦0..j¦0..i» {\n\
         sum «+=¦-=» «B[i;k;s]¦B[k;i;n]¦A[i;k;m]» * «B[k;j;m]¦B[j;k;s]¦c[k * m + j]¦A[k;j;m]»;\n}\nA[i;j;m] = sum;\n«¦¦¦A[j;i;m] = sum;»\n}\n}",
    ),
    (
        3,
        ANY,
        "for k in 0..n {\nfor i in «0..n¦k + 1..n» {\nfor j in «0..n¦k + 1..n¦k..n» {\nlet through = A[i;k;n] «+¦*» A[k;j;n];\n\
         «if through < A[i;j;n] { A[i;j;n] = through; }¦A[i;j;n] -= through;»\n}\n}\n}",
    ),
    (
        1,
        ANY,
        "let k = «0¦1¦2¦n as i32 / 2»;\nfor i in («0..n as i32¦1..=n as i32¦-1..n as i32 - 1¦k..n as i32»)«¦¦.rev()¦.step_by(2)» {\n\
         a[(i + 1) as usize] = b[(i + k + 1) as usize] + «i as E¦a[(i + 2) as usize]¦a[(i + 1 + k) as usize]¦c[(i / 2).max(0) as usize]»;\n}",
    ),
    (
        1,
        ANY,
        "for i in («(255 - n.min(255)) as u8..=255¦0..n as u8¦(n as i8).min(0)..=n as i8¦(65535 - n as u16)..65535¦(!0u32 - n as u32)..=!0u32»)«¦¦.rev()» {\n\
         a[(«i as u8¦(i as u8).wrapping_add(7)¦(i as u8) / 2») as usize] «=¦+=» b[i as u8 as usize] + i as E;\n}",
    ),
    (
        1,
        ANY,
        "let (mut best, mut at) = (b[0], 0);\nfor (i, &item) in b[..n].iter().enumerate()«¦¦.rev()» {\n\
         «if item > best { best = item; at = i; }¦if item <= best { best = item; at = i; }¦if item < best { best = item; }¦if item > b[m] { at += 1; }\
         ¦if item > b[m] { a[at] = item; at += 1; }¦at = at.max(item as usize); best += item;¦best = best * (1 as E) - item;»\n}\nacc = mix(bits_E(best), at as u64);",
    ),
    (
        1,
        ANY,
        "for (out, part) in a.iter_mut().zip(«b.chunks_exact(3)¦b.windows(3)¦b.chunks_exact(s.max(3))¦b.windows(s + 2).step_by(2)¦b.chunks(4)»).take(n) {\n\
         *out «=¦+=» «part[0] + part[2]¦part.iter().fold(0 as E, |sum, &it| sum + it)¦part[1] * part[part.len() - 1]»;\n}",
    ),
    (
        2,
        ANY,
        "for i in «1..n¦(1..n).rev()» {\nlet (above, below) = rows.split_at_mut(i);\nlet (from, to) = (&above[«i - 1¦0¦i / 2»], &mut below[«0¦1»]);\n\
         for j in 1..m {\nto[j] = from[j «+ 0¦- 1¦+ 1»] + «to[j]¦to[j - 1]¦b[j]»;\n}\n}",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nfor j in 0..m {\nlet row = «keys[i] as usize¦keys[j] as usize¦i / 2¦s¦n - 1 - i¦i + j»;\n\
         «A[row;j;m] += A[i;j;m];¦A[i;j;m] += A[row;j + 1;m];¦a[row] += B[i;j;m];¦A[i;j;m] = A[j;i;m];»\n}\n}",
    ),
    (
        2,
        ANY,
        "let (n, m) = (n as «i32¦u32¦isize¦u16», m as i32);\nfor i in 0..n as i32 {\nfor j in «0..m¦i..m¦(0..m).rev()¦-1..m» {\n\
         let at = (i * (m + 1) + j + 1) as usize;\n\
         a[at] = «b[(i * m + (j - 1).max(0)) as usize]¦b[(j + 1) as usize * 40 + i as usize]¦a[(at as i32 - m).max(0) as usize]¦a[at + 1]» + «b[at]¦(i - j) as E»;\n}\n}",
    ),
    (
        2,
        INTEGERS,
        "let mut best = 0 as E;\nfor i in «1..=n¦1..n + 1¦s..n» {\n«¦A[i;0;(m + 1)] = i as E;»\nfor j in «1..=m¦1..m + 1¦2..m» {\n\
         «if keys[i - 1] == keys[j - 1] { A[i;j;(m + 1)] = A[i - 1;j - 1;(m + 1)] + 1; } else { A[i;j;(m + 1)] = A[i - 1;j;(m + 1)].max(A[i;j - 1;(m + 1)]); }\
         ¦A[i;j;(m + 1)] = (A[i - 1;j - 1;(m + 1)] + (keys[i] != keys[j]) as E).min(A[i - 1;j;(m + 1)] + 1).min(A[i;j - 1;(m + 1)] + 1);\
         ¦A[i;j;m] = A[i - 1;j;m].min(A[i;j - 1;m]) + B[i;j;m];\
         ¦let cell = (A[i - 1;j - 1;(m + 1)] + b[i] - c[j]).max(A[i - 1;j;(m + 1)] - 1).max(A[i;j - 1;(m + 1)] - 1).max(0);\nA[i;j;(m + 1)] = cell;\nbest = best.max(cell);»\n\
         }\n}\nacc = best as u64;",
    ),
    (
        2,
        INTEGERS,
        "let (mut old, mut new) = «(a.to_vec(), c.to_vec())¦(&mut a[..], &mut c[..])»;\nfor i in 0..n {\n«new[0] = i as E + 1;¦new[0] = b[i];¦»\nfor j in «0..m¦0..m¦1..m» {\n\
         new[j + 1] = «(old[j] + (keys[i] != keys[j + 2]) as E).min(old[j + 1] + 1).min(new[j] + 1)¦if keys[i] == keys[j] { old[j] + 1 } else { old[j + 1].max(new[j]) }\
         ¦old[j + 2].max(new[j]) - old[j]¦new[j + 1] + old[j].min(new[j])»;\n}\nstd::mem::swap(&mut old, &mut new);\n}\nacc = hash_E(&old) ^ «0¦hash_E(&new) >> 1»;",
    ),
    (
        2,
        INTEGERS,
        "for i in 0..n {\nlet mut diagonal = «a[0]¦a[0]¦0»;\n«a[0] = i as E + 1;¦»\nfor j in «1..=m¦1..m» {\nlet above = a[j];\n\
         a[j] = «(diagonal + (keys[i] != keys[j - 1]) as E).min(above + 1).min(a[j - 1] + 1)¦if keys[i] == keys[j] { diagonal + 1 } else { above.max(a[j - 1]) }»;\n\
         diagonal = «above¦above¦above¦a[j]»;\n}\n«¦¦c[i] = a[m];¦acc = mix(acc, diagonal as u64);»\n}",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nlet mut sum = 0 as E;\nfor j in «i..i + s¦i..=i + m¦i.saturating_sub(s)..(i + s + 1).min(n)¦i + 1..i + 4¦(i..i + m).rev()¦2 * i..2 * i + s» {\n\
         sum += «b[j]¦b[j] * c[i]¦b[j] * c[j % 4]¦a[j]»;\n}\na[«i¦i¦i + 1»] = sum;\n}",
    ),
    (
        2,
        ANY,
        "let mut total = 0 as E;\nfor i in 0..n {\nlet mut sum = 0 as E;\nfor j in «0..m¦0..m¦0..i» {\nsum += «B[i;j;m] * b[j]¦B[i;j;m] * c[j]¦A[i;j;m]»;\n«¦¦total += b[j];»\n}\n\
         for j in «0..m¦0..m¦1..m¦0..s» {\n«c[j] += B[i;j;m] * sum;¦A[i;j;m] -= sum;¦A[i + 1;j;m] += sum;¦total += B[i;j;m] - sum;»\n}\n«¦total += sum;»\n}\nacc = bits_E(total);",
    ),
    (
        1,
        ANY,
        "for i in («1¦2»..n)«.step_by(2)¦.step_by(2)¦.step_by(3)¦.step_by(4)¦.rev().step_by(2)» {\n\
         a[i] «-=¦=» «a[i - 1] + a[i + 1]¦a[i - 2] + b[i]¦a[i + 2] * b[i + 1]¦b[i] - b[i + 1]»;\n«¦¦a[i + 1] = a[i] + c[i];¦a[i - 1] += b[i];¦c[i / 2] = a[i + s];»\n}",
    ),
    (
        1,
        ANY,
        "let w = «2¦2¦3¦4»;\nfor i in (0..n)«¦¦.rev()» {\nlet p = w * i«¦ + s»;\na[p + «0¦0¦1¦2»] «=¦+=» b[p] * b[p + 1];\n«¦¦c[i] = a[p + 1];¦c[i] = a[p + m];¦if b[i] > b[m] { break; }»\n\
         a[p + «1¦1¦0¦3»] «=¦-=» «b[p + w - 1]¦a[p]¦a[p + w]¦c[i]»;\n«¦a[p + 2] = b[i];¦a[p + 2] = a[p + 3];\na[p + 3] = b[p + 2];¦a[p + m] = b[p];»\n}",
    ),
    (
        2,
        &["u8"],
        "for i in 0..n {\nfor j in 0..m {\nlet (p, q, r) = (B[i;j;m] as i32, B[i;j + 1;m] as i32, B[i + 1;j;m] as «i32¦i8 as i32»);\n\
         let (u, v) = (p * «2¦31¦63¦64» - q - r, (q - p) * «1¦3¦64» + r * «2¦63¦64¦65»);\n\
         A[i;j;m] = («(u.abs() + v.abs()).min(255)¦((u - v) >> 2).clamp(0, 255)¦(u.max(v) + 1) / 3¦(u + v).abs() % 200¦((u << 1) ^ v) >> 7») as u8;\n}\n}",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nfor j in «0..m¦0..m¦1..m¦s..m» {\nA[i;j;m] = «A[i;j;m] - ¦A[i;j;m] + ¦»A[i;«s¦0¦i¦m / 2¦m - 1¦m»;m] «+¦*» b[j];\n}\n}",
    ),
    (
        2,
        ANY,
        "let mut total = 0 as E;\nfor i in 0..n {\n«¦¦¦a[i] = b[i];»\nlet (from, to) = (keys[i] as usize, «keys[i] as usize + keys[i + 1] as usize¦keys[i + 1] as usize¦keys[i] as usize + m¦keys[i] as usize * s»);\n\
         let mut sum = «0 as E¦a[i]¦total»;\n«for k in from..to { let item = b[k];¦for (k, &item) in b[from..to].iter().enumerate() {¦for k in (from..to).rev() { let item = b[k + i];»\n\
         sum = «sum + item * c[keys[k] as usize]¦sum * (3 as E) + item¦sum + item * c[keys[k] as usize * (m + s)]¦item - sum + a[k]»;\n«¦¦¦c[k] = sum;»\n}\n\
         «a[i] = sum;¦a[i] += sum;¦a[keys[i + 2] as usize * s] += sum;¦total += sum;»\n}\nacc = bits_E(total);",
    ),
    (
        1,
        ANY,
        "let (mut best, mut at) = («b[0]¦a[m]¦x as E», «0¦s»);\nfor i in («0¦s»..n)«¦¦.rev()¦.step_by(2)» {\nlet item = «b[i]¦b[i] + (i / 16) as E¦c[i] - b[i + 1]¦a[i]»;\n\
         «if item > best { best = item; at = i; }¦if item <= best { best = item; at += 1; }¦if b[i] < b[at] { at = i; }¦if item < best { best = item; }\
         ¦if keys[i] > 3 && c[i] > best { best = c[i]; at = i; }¦if item > a[m] { a[m] = item; }¦if item > best { best = item; a[i + 1] = item; at = i; }\
         ¦if item > best { best = c[i + at]; at = i % 3; }¦if i > at + 20 && b[i - 20] > item { at = i; }»\n}\nacc = mix(bits_E(best), at as u64);",
    ),
    (
        1,
        ANY,
        "let (len, mut at) = («m¦m¦s¦32¦m + 17», «0¦0¦s¦m»);\nfor i in («0¦s»..n)«¦¦.rev()» {\n\
         let here = «at¦at¦i % len¦(i + s) % len¦(n + m - i) % len¦(i + s) & 31¦(i as u32).wrapping_sub(40) as usize % len¦i.wrapping_sub(50) % len»;\n\
         let old = c[«here¦here¦(i + m) % len¦(at + 1) % len»];\nc[here] = b[i] + old;\na[i] «=¦+=» old;\n\
         «at += 1; if at == len { at = 0; }¦at += 1; if at >= len { at = 0; }¦at = (at + 1) % len;¦at = (at + 1) & 15;»\n}\nacc = at as u64;",
    ),
    (
        1,
        ANY,
        "let (mut i, mut j, mut k, pivot) = (0, «0¦s», 0, b[m]);\nwhile i < n && j < n {\n\
         «if b[i] <= c[j] { a[k] = b[i]; i += 1; } else { a[k] = c[j]; j += 1; } k += 1;¦if a[i] < pivot { a.swap(k, i); k += 1; } i += 1;\
         ¦if b[i] > c[j] { a[k] = b[i + s]; k += 2; i += 1; } else { j += 1; }¦if b[i] < a[j] { i += 1; } else { a[j] = c[keys[j] as usize * m]; j += 1; }»\n}\n\
         acc = (i + 1000 * j + 1000000 * k) as u64;",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nfor j in «0..m¦0..m¦1..m¦s..m¦(0..m).rev()» {\n\
         A[i;j;m] = B[i / 2;«j / 2¦(j + 1) / 2¦(j >> 1) + 1¦j / 2 + j¦j / 4»;(m / 2)] «+¦*» «b[j]¦c[(j + 3) / 2]¦a[j / 2]»;\n}\n}",
    ),
    (
        2,
        FLOATS,
        "let mut worst = «0 as E¦b[0]¦(0.0 as E / 0.0)»;\nfor i in 1..n {\nfor j in 1..m {\n\
         let change = «A[i - 1;j;(m + 1)] - A[i;j - 1;(m + 1)]¦B[i;j;m] - B[i - 1;j;m]¦B[i;j;m].sqrt()»;\n«A[i;j;(m + 1)] += change / 4.0;¦»\n\
         «if change.abs() > worst { worst = change.abs(); }¦worst = worst.max(change.abs());¦if worst < change.abs() { worst = change.abs(); }¦if change > worst { worst = change; }»\n}\n}\n\
         acc = bits_E(worst);",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nfor j in (1..m)«¦¦.rev()» {\nlet error = rows[i][j] / 4 as E;\nrows[i][j «+¦+¦-» 1] += error;\n\
         «if i + 1 < n¦if s > 3¦if j > s¦» {\nrows[«i + 1¦i + 1¦s¦i»][j - 1] += error;\nrows[i + 1][j] -= error;\n«rows[i + 1][j + 1] += b[j];¦»\n}\n}\n}",
    ),
    (
        2,
        ANY,
        "const HOPS: [i32; 4] = [0, 1, -1, «0¦2¦-3»];\nfor i in 1..n {\nfor j in 0..m as i32 {\nfor k in 0..«3¦4¦5» {\n\
         a[«j as usize * n + i¦j as usize * s + i¦i * m + j as usize»] += b[((j + HOPS[k]«¦ + m as i32») % m as i32) as usize];\n}\n}\n}",
    ),
    (
        2,
        ANY,
        "for i in 0..n {\nfor j in 0..m {\n«A[j;i;n] = B[i;j;m]¦A[j;n - 1 - i;n] = B[i;j;m]¦A[i;j;m] = B[j;i;n] + b[j]¦A[j;i;s] += B[i;j;m]¦A[j;i;m] = A[i;j;m]»;\n}\n}",
    ),
    (
        1,
        ANY,
        "for i in 0..n {\nif keys[i] > «1¦9» && «a[m]¦a[s]¦a[n + m * s]» + b[i] < a[i] { a[i] = «a[m]¦a[s]» + b[i]; }\n}",
    ),
    (
        1,
        ANY,
        "let mut half = «1¦1¦s»;\nwhile half < n {\nlet len = half * «2¦2¦3»;\nfor start in (0..n).step_by(len) {\n\
         «for i in start..start + half {¦for k in 0..half { let i = start + k;¦for k in 0..len / 2 { let i = start + k;»\n\
         let (p, q) = (a[i], a[i + «half¦half¦1»]«¦ * b[i - start]»);\na[i] = p + q;\na[i + half] = p - q;\n}\n}\nhalf = len;\n}",
    ),
    (
        1,
        INTEGERS,
        "let by = «s as E¦m as E¦b[0]¦b[1] | E::MIN¦E::MAX¦(0 as E).wrapping_sub(s as E)»;\nfor i in 0..n {\n\
         let item = «b[i]¦b[i].wrapping_mul(E::MAX / 3)¦E::MIN + keys[i] as E¦E::MAX - keys[i] as E»;\nacc = mix(acc, (item «/¦%» by) as u64);\n}",
    ),
    (
        2,
        ANY,
        "for i in 1..n {\nfor j in «0..m¦0..=m¦(0..m).rev()¦s..m» {\nlet w = keys[i] as usize;\nif «w > j¦w > j¦j <= keys[i + s] as usize¦a[i] as usize > j» {\nA[i;j;(m + 1)] = A[i - 1;j;(m + 1)];\n} else {\n\
         «A[i;j;(m + 1)] = A[i - 1;j - w;(m + 1)] + b[i];¦if b[j] > c[j] { A[i;j;(m + 1)] += c[j]; }¦if b[j] > c[j] { a[j + s] = c[j]; }»\n}\n}\n}",
    ),
    (
        2,
        ANY,
        "let w = m + 2;\nfor i in (1..n)«¦.rev()» {\nfor p in («i * w + 1..(i + 1) * w - 1¦i * w + 1..=i * w + m¦i * w + s..i * w + m¦i * w + 1..i * w + i»)«¦.rev()» {\n\
         a[p] = («a[p - w] + a[p + w] + a[p - 1] + a[p + 1]¦a[p - 1] + a[p - w + 1] + b[p]¦a[p + w - 1] - b[p]») / 4 as E;\n}\n}",
    ),
    (
        2,
        ANY,
        "let reach = s.min(5) as isize;\nfor i in 0..n {\nfor d in «-reach..=reach¦-reach..reach + 3¦-reach - 2..2» {\n\
         a[i] += b[«(d * d) as usize¦(d * d + d + reach) as usize¦(reach * reach - d * d) as usize¦(i as isize + d).rem_euclid(n as isize) as usize»];\n}\n}",
    ),
];

const INTEGERS: &[&str] = &["i32", "i32", "u8", "i16", "u64"];
const ANY: &[&str] = &["f32", "f64", "f64", "i32", "u8", "i16", "u64"];
const FLOATS: &[&str] = &["f32", "f64"];

pub fn generate(dice: &mut Dice) -> Nest {
    let (depth, elements, template) = dice.pick(IDIOMS);
    let (element, is_nested) = (dice.pick(elements), dice.chance(30));
    let mut body = template.replace('E', element) + "\n";
    while let Some((before, rest)) = body.split_once('«') {
        let (choices, after) = rest.split_once('»').unwrap();
        body = format!("{before}{}{after}", dice.pick(&choices.split('¦').collect::<Vec<_>>()));
    }
    for (matrix, flat, nested) in [("A[", "a", "rows"), ("B[", "b", "grid")] {
        while let Some((before, rest)) = body.split_once(matrix) {
            let (subscripts, after) = rest.split_once(']').unwrap();
            let [row, column, width] = subscripts.split(';').collect::<Vec<_>>()[..] else { panic!("{subscripts}") };
            let access = if is_nested {
                format!("{nested}[{row}][{column}]")
            } else {
                format!("{flat}[({row}) * {width} + ({column})]")
            };
            body = format!("{before}{access}{after}");
        }
    }
    Nest { element, scalar: "i32", body, inputs: inputs(dice, depth) }
}
