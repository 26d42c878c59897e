"""Finds the certificates, with Henka's tablebase as a guide. The checker trusts nothing that is done here."""
