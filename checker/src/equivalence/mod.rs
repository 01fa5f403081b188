//! Holds each gadget against the software and the RTL.
