//! Stack probes for 32-bit ARM, where LLVM has none.
//!
//! A frame that is larger than the guard page could jump over it, and the function would then write to whatever lies
//! beyond. The probe touches each page of the frame in turn. It runs before LLVM's own prologue, so no spill comes first.

const PAGE: u64 = 4096;

/// The A32 instructions that probe a frame with `variable_bytes` of stack variables, or `None` for a small frame. They
/// change only `ip` and the flags, which no caller relies on.
pub fn arm_probe(variable_bytes: u64) -> Option<Vec<u8>> {
    // Half a page is left for spills and saved registers.
    if variable_bytes < PAGE / 2 {
        return None;
    }
    let size = variable_bytes.next_multiple_of(PAGE).min((1 << 32) - PAGE) as u32;
    let immediate = |half: u32| (half >> 12) << 16 | half & 0xfff;
    let low = 0xe300_c000 | immediate(size & 0xffff); // movw ip, #size
    let high = 0xe340_c000 | immediate(size >> 16); //   movt ip, #size
    let instructions = [
        low,
        high,
        0xe24d_da01, // 1: sub  sp, sp, #4096
        0xe58d_c000, //    str  ip, [sp]
        0xe25c_ca01, //    subs ip, ip, #4096
        0x1aff_fffb, //    bne  1b
        low,
        high,
        0xe08d_d00c, //    add  sp, sp, ip
    ];
    Some(instructions.into_iter().flat_map(u32::to_le_bytes).collect())
}
