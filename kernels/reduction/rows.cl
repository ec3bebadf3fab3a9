// Reductions along rows, together with the elementwise work before and after them. A team holds a
// whole row in its vectors, whose lanes lie a team apart, so each element is read once.

#define TEAM LANE_STEP

kernel void $name($arguments) {
    const int member = get_local_id(0) % TEAM, slot = get_local_id(0) / TEAM;
    const index_t wanted = (index_t)get_group_id(0) * (GROUP / TEAM) + slot;
    // A team past the end must still reach the barriers. It repeats the last row and writes nothing.
    const bool exists = wanted < p.rows;
    const index_t unit = exists ? wanted : p.rows - 1;
    $locate_unit
    const index_t column = member;
    const int live = RAGGED ? (p.columns - column - 1) / TEAM + 1 : WIDTH;
    local ulong shared[GROUP * $shared_words];
    $body
}
