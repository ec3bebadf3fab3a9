// For a launch that is made in pieces, each at its own global offset: groups keep the numbers that
// they have in the whole. No piece knows the size of the whole.
#define get_group_id(axis) (get_global_id(axis) / get_local_size(axis))
#define get_num_groups unknown_to_a_piece
#define get_global_size unknown_to_a_piece

