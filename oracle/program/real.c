#include "oracle/program/real.h"

#include <math.h>
#include <string.h>

static const struct {
  unsigned width, fraction;
} formats[] = {[REAL_OTHER] = {64, 52},
               [REAL_F16] = {16, 10},
               [REAL_BF16] = {16, 7},
               [REAL_F32] = {32, 23},
               [REAL_F64] = {64, 52}};

unsigned real_width(RealFormat format) {
  return formats[format].width;
}

unsigned real_fraction_width(RealFormat format) {
  return formats[format].fraction;
}

static Bits infinity_bits(RealFormat format) {
  return bits_mask(formats[format].width - 1) & ~bits_mask(formats[format].fraction);
}

static int exponent_bias(RealFormat format) {
  return (1 << (formats[format].width - formats[format].fraction - 2)) - 1;
}

static double decode_narrow(Bits bits, RealFormat format) {
  unsigned fraction_width = formats[format].fraction;
  Bits magnitude = bits & bits_mask(formats[format].width - 1);
  int exponent = (int)(magnitude >> fraction_width % MAX_WIDTH);
  unsigned significand = (unsigned)(magnitude & bits_mask(fraction_width));
  double value;
  if (magnitude >= infinity_bits(format))
    value = significand ? NAN : INFINITY;
  else if (exponent == 0)
    value = ldexp(significand, 1 - exponent_bias(format) - (int)fraction_width);
  else
    value = ldexp(significand | 1U << fraction_width,
                  exponent - exponent_bias(format) - (int)fraction_width);
  return bits == magnitude ? value : -value;
}

double real_decode(Bits bits, RealFormat format) {
  if (format == REAL_F64) {
    uint64_t word = (uint64_t)bits;
    double value;
    memcpy(&value, &word, sizeof value);
    return value;
  }
  if (format == REAL_F32) {
    uint32_t word = (uint32_t)bits;
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
  }
  return decode_narrow(bits, format);
}

static Bits encode_narrow(double value, RealFormat format) {
  Bits sign = signbit(value) ? bits_sign(formats[format].width) : 0;
  if (value == 0 || isinf(value))
    return sign | (value == 0 ? 0 : infinity_bits(format));
  int lowest = 1 - exponent_bias(format), exponent = ilogb(value);
  exponent = exponent < lowest ? lowest : exponent;
  // The significand's leading one, or a carry out of it, lands in the exponent field.
  Bits significand =
      (uint64_t)nearbyint(ldexp(fabs(value), (int)formats[format].fraction - exponent));
  Bits magnitude = ((Bits)(exponent - lowest) << formats[format].fraction) + significand;
  return sign | (magnitude < infinity_bits(format) ? magnitude : infinity_bits(format));
}

Bits real_encode(double value, RealFormat format) {
  if (isnan(value))
    return infinity_bits(format) | bits_sign(formats[format].fraction);
  if (format == REAL_F64) {
    uint64_t word;
    memcpy(&word, &value, sizeof word);
    return word;
  }
  if (format == REAL_F32) {
    float narrow = (float)value;
    uint32_t word;
    memcpy(&word, &narrow, sizeof word);
    return word;
  }
  return encode_narrow(value, format);
}

static Bits open_nan_bits(RealFormat format) {
  return bits_mask(formats[format].width) & ~infinity_bits(format);
}

Cell real_result(double value, RealFormat format) {
  Bits bits = real_encode(value, format);
  return isnan(value) ? cell_tainted(bits, open_nan_bits(format), TAINT_OPEN_NAN) : cell_of(bits);
}

Bits real_from_integer(Bits magnitude, bool negative, RealFormat format) {
  unsigned length = bits_length(magnitude);
  double value;
  if (format == REAL_F64 || length <= 53) {
    value = (double)magnitude;
  } else {
    // Rounding to odd first makes the second rounding right.
    unsigned dropped = length - 53;
    value = ldexp((double)(magnitude >> dropped | ((magnitude & bits_mask(dropped)) != 0)),
                  (int)dropped);
  }
  return real_encode(negative ? -value : value, format);
}

bool real_is_signalling(Bits bits, RealFormat format) {
  return isnan(real_decode(bits, format)) && !(bits & bits_sign(formats[format].fraction));
}

Taint real_taint(const Cell *cell, RealFormat format) {
  if (cell->taint == TAINT_OPEN_NAN && !(cell->unknown & infinity_bits(format)) &&
      isnan(real_decode(cell->bits, format)))
    return TAINT_NONE;
  return cell->taint;
}
