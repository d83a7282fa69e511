numbers = [int(word) for word in input().split()]
counts = {}
for number in numbers:
    if number not in counts:
        counts[number] = 0
    counts[number] += 1
for number in sorted(counts):
    print(str(number) + ": " + "#" * counts[number])
