// One reduction of rows.cl, which leaves its result for the whole team.
$Total $name = empty_$name();
const $Element lanes_$name[WIDTH] = {$lanes};
#pragma unroll
for (int lane = 0; lane < WIDTH; lane++)
    if (lane < live) $name = append_$name($name, lanes_$name[lane], 1);
$name = combine_$name($name, (local $Total *)shared, member, TEAM, 1);
local $Result results_$name[GROUP / TEAM];
if (member == 0) {
    const $Result result = finish_$name($name, $divisor);
    results_$name[slot] = result;
    if (exists) out_$name[unit] = result;
}
barrier(CLK_LOCAL_MEM_FENCE);
