seconds = int(input())
units = [("d", 86400), ("h", 3600), ("m", 60), ("s", 1)]
parts = []
for name, length in units:
    amount = seconds // length
    seconds = seconds % length
    if amount > 0:
        parts.append(f"{amount}{name}")
print(" ".join(parts))
