"""Can it be counted? Shoes are dealt down, and each round is priced before it is dealt."""
