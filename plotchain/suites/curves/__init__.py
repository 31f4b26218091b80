"""The suite `curves`: plots that engineers digitise, of which whole curves are asked."""
