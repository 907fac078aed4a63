pub fn check(_: &crate::body::Body) -> Vec<crate::syntax::Error> {
    Vec::new()
}
