same: [[stewards, managed]]
