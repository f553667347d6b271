// Which characters mean what. Code pasted from a web page, or typed with a Chinese or Korean keyboard, is full of
// look-alikes, and each is read as the plain character that it looks like.
#pragma once

namespace pulo::syntax {

constexpr char32_t plain_form(char32_t c) {
    constexpr char32_t full_width_offset = 0xFF01 - '!';
    if (c >= 0xFF01 && c <= 0xFF5E) return c - full_width_offset;
    if (c >= 0x202A && c <= 0x202F) return ' ';
    if (c >= 0x2000 && c <= 0x200F) return ' ';
    switch (c) {
        case '\t':
        case 0xA0:
        case 0x2060:
        case 0x3000:
        case 0xFEFF: return ' ';
        case '\r': return '\n';
        case U'“':
        case U'”':
        case U'„': return '"';
        case U'‘':
        case U'’': return '\'';
        case U'–':
        case U'−': return '-';
        default: return c;
    }
}

constexpr bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }

/// A letter of any script. Beyond ASCII that is everything but the blocks of punctuation and symbols.
constexpr bool is_letter(char32_t c) {
    if (c < 0x80) return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    return c >= 0xC0 && c <= 0x10FFFF && c != U'×' && c != U'÷' && (c < 0x2000 || c > 0x303F) && c != 0xFFFD;
}

/// The value of a digit in bases up to 16, or 16 if it is none.
constexpr unsigned digit_value(char32_t c) {
    if (is_digit(c)) return c - '0';
    const char32_t lowered = c | 0x20U;
    return lowered >= 'a' && lowered <= 'f' ? lowered - 'a' + 10 : 16;
}

}  // namespace pulo::syntax
