def is_balanced(text):
    partners = {")": "(", "]": "[", "}": "{"}
    stack = []
    for character in text:
        if character in partners:
            if len(stack) == 0 or stack.pop() != partners[character]:
                return False
        else:
            stack.append(character)
    return len(stack) == 0
