def free(a: tensor[?x?]) = row_sum(a)
