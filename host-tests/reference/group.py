"""What both kinds of curve make of their `add`."""


class Group:
    def multiply(self, k, point):
        total = None
        for bit in f"{k:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total
