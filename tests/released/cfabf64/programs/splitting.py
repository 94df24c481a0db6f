# splitting.py
import isosim


def thirds(walk):
    def split(leaves, queued):
        last_slot = queued >= walk.queue_depth - 1
        return leaves - 1 if last_slot else max(1, leaves // 3)

    return isosim.unfold(walk.length, split)
