// Sets some counts to zero, for instances that share their buffers. See `Batch::zeroed`.

fn zero(index: u32) {
    if index < values.zeroed.count {
        atomicStore(&counts[values.zeroed.first + index], 0u);
    }
}
