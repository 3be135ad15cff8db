%0 = ub.poison : i32
%1 = ub.poison {note} : vector<2x3xf32>
